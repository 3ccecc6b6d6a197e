// Tells what a file is, and refuses with advice whatever must not be trained as text.
#include <array>

#include "corpus/symbols.hpp"
#include "corpus_tools/records/format.hpp"
#include "text/input/encoding.hpp"
#include "text/strings.hpp"

namespace shardvec {
namespace {

struct Signature {
  std::string_view start;
  std::string_view advice;
};

constexpr auto kBinarySignatures = std::to_array<Signature>({
    {kPackKind.magic,
     "it is already a pack; give it alone and uncompressed to `train`, or join packs with `shardvec merge`"},
    {"%PDF-", "it is a PDF; extract its text first, for example with pdftotext"},
    {"PK\3\4", "it is a spreadsheet or an office document; save it as CSV or plain text"},
    {"\xd0\xcf\x11\xe0", "it is a spreadsheet or an office document; save it as CSV or plain text"},
    {"{\\rtf", "it is RTF; save it as plain text"},
    {"7z\xbc\xaf", "it is a 7z archive; pipe it in with `7z x -so FILE`"},
    {"Rar!\x1a", "it is a RAR archive; pipe it in with `unrar p -inul FILE`"},
    {"SQLite format 3", "it is an SQLite database; export the text as CSV, and pipe that in"},
    {"version https://git-lfs", "it is a Git LFS pointer; fetch the data with `git lfs pull`"},
});

// Text may have a stray control character. Random bytes have one in ten.
bool is_binary(std::string_view head) {
  head = head.substr(0, 8192);
  const auto controls = static_cast<size_t>(std::ranges::count_if(head, [](char letter) {
    return static_cast<uint8_t>(letter) < ' ' && (letter < '\t' || letter > '\r') && letter != '\x1b';
  }));
  return controls > 2 && controls * 50 > head.size();
}

// A text may begin with the same four letters.
bool is_parquet(std::string_view head) {
  return head.starts_with("PAR1") &&
         (head.substr(4).starts_with('\x15') || is_binary(head) || head.find('\0') != kNowhere);
}

bool is_wikiextractor(std::string_view head) {
  return std::ranges::any_of(std::array{"<doc id=", "<doc url=", "<doc title="},
                             [&](const char* start) { return trim(head).starts_with(start); });
}

std::string_view advice_on_text(std::string_view head, std::string_view path) {
  const std::string start = ascii_lower(trim(head).substr(0, 512));
  const bool is_named_as_markup = ending_in({".xml", ".html", ".htm", ".xhtml", ".sgm", ".sgml"})(path);
  if (start.starts_with("<?xml") || start.starts_with("<!doctype") || start.starts_with("<html") ||
      start.starts_with("<!--") || (is_named_as_markup && start.starts_with('<') && !is_wikiextractor(head))) {
    return "it is HTML or XML; extract its text first, or give ⟦input-format⟧ lines, with ⟦strip-markup⟧ to drop the "
           "tags";
  }
  if (start.starts_with("warc/") && head.find("\nWARC-Type: response") != kNowhere) {
    return "it is a WARC of raw web pages; use the WET file of the same crawl";
  }
  return {};
}

RecordFormat find_records(const std::string& name, std::string_view head, std::string_view path,
                          const ReadSettings& settings, Fields& fields) {
  const InputFormat format = settings.format;
  const bool guesses = format == InputFormat::automatic;
  if (format == InputFormat::wikiextractor || (guesses && is_wikiextractor(head))) return wikiextractor_format(fields);
  FoundRecords found;
  if (guesses || format == InputFormat::json) {
    JsonHint hint = ending_in({".js", ".mjs"})(path) ? JsonHint::script : JsonHint::none;
    if (!guesses || ending_in({".json"})(path)) hint = JsonHint::json;
    if (ending_in({".jsonl", ".ndjson"})(path)) hint = JsonHint::json_lines;
    found = find_json(head, hint, fields);
  }
  if (!found && (guesses || format == InputFormat::coca)) found = find_coca(head, !guesses, fields);
  if (!found && (guesses || format == InputFormat::csv))
    found = find_table(name, head, !guesses || ending_in({".csv", ".tsv"})(path), settings, fields);
  if (!found && !settings.kept_fields.empty() && !trim(head).empty()) {
    fail<Unreadable>(
        "{}: it is plain text, with no field for ⟦keep-field⟧; ⟦keep-file⟧ keeps its name, or pack it apart and use "
        "`shardvec merge`",
        name);
  }
  return found.value_or(line_format(settings.join_lines));
}

}  // namespace

OpenedText open_text(StreamPointer stream, std::string_view path, const ReadSettings& settings, Fields& fields,
                     Notes& notes) {
  const std::string name = stream->name();
  for (const Signature& signature : kBinarySignatures) {
    if (stream->peek(32).starts_with(signature.start)) fail<Unreadable>("{}: {}", name, signature.advice);
  }
  if (is_parquet(stream->peek(1024)) || stream->peek(8).starts_with(std::string_view("ARROW1\0\0", 8))) {
    fail<Unreadable>(
        "{0}: it is a Parquet or Feather table; pack its column from Python, with shardvec.pack(\"{0}\", "
        "\"corpus.svp\", text_field=\"text\")",
        name);
  }
  stream = decode(std::move(stream), settings.encoding);
  InputFormat format = settings.format;
  std::string_view head = stream->peek(Stream::kPieceBytes);
  if (format != InputFormat::lines && is_binary(head)) {
    fail<Unreadable>("{}: it is binary, not text; if it is text after all, give ⟦encoding⟧ or ⟦input-format⟧ lines",
                     name);
  }
  if (format == InputFormat::mediawiki || (format == InputFormat::automatic && is_mediawiki(head))) {
    return {unify_line_ends(stream), mediawiki_format(name, head, fields)};
  }
  if (format == InputFormat::automatic) {
    if (const std::string_view advice = advice_on_text(head, path); !advice.empty())
      fail<Unreadable>("{}: {}", name, advice);
    if (head.starts_with("WARC/1.")) format = InputFormat::wet;
  }
  if (format == InputFormat::wet) return {std::move(stream), wet_format(fields)};

  std::optional<FileRange> lines = stream->stored;
  if (lines) lines->begin += stream->position();  // past a byte order mark
  stream = unify_line_ends(stream);
  head = stream->peek(Stream::kPieceBytes);
  if (format == InputFormat::automatic && !fields.are_chosen()) {
    if (const std::string_view advice = advice_on_coca(head, path); !advice.empty())
      fail<Unreadable>("{}: {}", name, advice);
  }
  // Only the second line tells a list a line from one list of all the records.
  constexpr size_t kLongFirstLine = size_t{4} << 20;
  if (trim(head).starts_with('[')) head = stream->peek(kLongFirstLine);
  const RecordFormat found = find_records(name, head, path, settings, fields);
  if (!found.has_fields && !settings.filters.empty() && !trim(head).empty()) {
    fail<Unreadable>("{}: it has no fields for ⟦where⟧ to test; pack it apart, and use `shardvec merge`", name);
  }
  notes.add("heading_rows", found.title_rows, [&] { return name + ":1"; });
  stream->skip(found.heading_bytes);
  if (!found.is_cut_at_lines) lines.reset();
  return {std::move(stream), found, 1 + count_lines(head.substr(0, found.heading_bytes)), lines};
}

}  // namespace shardvec
