// The formats in which large corpora are published: COCA, Common Crawl and Wikipedia.
#include <charconv>

#include "corpus_tools/records/format.hpp"
#include "text/input/encoding.hpp"
#include "text/strings.hpp"

namespace shardvec {
namespace {

// Early editions write "##" for "@@".
bool is_text_id(std::string_view piece) {
  return piece.size() > 2 && (piece.starts_with("@@") || piece.starts_with("##")) &&
         std::ranges::all_of(piece.substr(2), is_digit);
}

// Removed words, paragraphs, headings, speakers and repeated passages. No window should span any of them.
bool is_break(std::string_view piece) {
  return piece == "@" || piece == "<p>" || piece == "<P>" || piece == "<h>" || piece.starts_with("@!") ||
         piece.starts_with("@qwx");
}

std::string_view first_piece(std::string_view text) { return {text.begin(), std::ranges::find_if(text, is_blank)}; }

// COCA, COHA and their sister corpora: a document runs from one "@@id" to the next.
void extract_coca(const Fields& fields, std::string_view text, Documents& documents) {
  documents.begin(text.substr(0, 0));
  size_t added = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    if ((text[at] != '@' && text[at] != '<' && text[at] != '#') || (at > 0 && !is_blank(text[at - 1]))) continue;
    const std::string_view piece = first_piece(text.substr(at));
    if (!is_text_id(piece) && !is_break(piece)) continue;
    documents.add(text.substr(added, at - added), true);
    documents.note("coca_marks", piece);
    added = at + piece.size();
    documents.end_sentence();
    if (!is_text_id(piece)) continue;
    documents.end(false);
    documents.begin(piece);
    // It has no conditions to fail.
    fields.accepts(piece, documents, [&](size_t field) {
      return std::vector(fields.filter_fields()[field] == "textID" ? 1 : 0, std::string(piece.substr(2)));
    });
  }
  documents.add(text.substr(added), true);
}

std::optional<std::string> header_value(std::string_view headers, std::string_view name) {
  while (!headers.empty()) {
    std::string_view line = take_until(headers, '\n');
    if (std::ranges::equal(take_until(line, ':'), name, {}, to_lower, to_lower)) return std::string(trim(line));
  }
  return std::nullopt;
}

struct WarcRecord {
  std::string_view text;
  std::string_view headers = {};
  std::string_view body = {};
  std::string_view fault = {};
  bool is_open = false;  // more text could have changed it
};

// The text starts with something other than a blank.
WarcRecord first_record(std::string_view text) {
  const auto faulty = [&](std::string_view why, bool is_open) {
    const size_t next = text.find("\nWARC/1.");
    return WarcRecord{.text = text.substr(0, next), .fault = why, .is_open = is_open || next == kNowhere};
  };
  if (!text.starts_with("WARC/"))
    return faulty("a WARC header was expected; is the Content-Length before it wrong?", false);
  std::string_view rest = text;
  while (!rest.empty() && !trim(take_until(rest, '\n')).empty()) continue;
  const std::string_view headers = text.substr(0, text.size() - rest.size());
  const std::string length = header_value(headers, "Content-Length").value_or("");
  size_t size = 0;
  if (std::from_chars(length.data(), length.data() + length.size(), size).ec != std::errc()) {
    return faulty("the WARC header has no Content-Length", rest.empty());
  }
  if (size > rest.size()) return faulty("the file ends before the record does, and may be truncated", true);
  return {text.substr(0, headers.size() + size), headers, rest.substr(0, size), {}, size == rest.size()};
}

void skip_blanks(std::string_view& text) {
  while (!text.empty() && is_blank(text[0])) text.remove_prefix(1);
}

size_t cut_wet(std::string_view text) {
  std::string_view rest = text;
  for (skip_blanks(rest); !rest.empty(); skip_blanks(rest)) {
    const WarcRecord record = first_record(rest);
    if (record.is_open) break;
    rest.remove_prefix(record.text.size());
  }
  return text.size() - rest.size();
}

// Common Crawl's WET: a document is the body of a "conversion" record. Lengths count bytes, so line ends are untouched.
void extract_wet(const Fields& fields, std::string_view text, Documents& documents) {
  for (skip_blanks(text); !text.empty(); skip_blanks(text)) {
    const WarcRecord record = first_record(text);
    text.remove_prefix(record.text.size());
    const auto values_of = [&](size_t field) {
      const std::optional<std::string> value = header_value(record.headers, fields.filter_fields()[field]);
      return value ? std::vector{*value} : std::vector<std::string>();
    };
    if (!record.fault.empty()) {
      documents.malformed(record.text, record.fault);
    } else if (const auto type = header_value(record.headers, "WARC-Type"); type != "conversion") {
      if (type != "warcinfo" && type != "metadata") documents.malformed(record.text, "the WARC-Type is not conversion");
    } else if (fields.accepts(record.text, documents, values_of)) {
      documents.begin(record.text);
      documents.add(record.body);
      documents.end();
    }
  }
}

constexpr std::string_view kClosing = "</doc>";

// None if the block's tag lacks it.
std::vector<std::string> attribute_of(std::string_view block, std::string_view name) {
  std::string_view tag = block.substr(0, block.find('\n'));
  const size_t start = tag.find(fmt::format(" {}=\"", name));
  if (start == kNowhere) return {};
  tag.remove_prefix(start + name.size() + 3);
  return {without_entities(take_until(tag, '"'))};
}

// The title is repeated on the first line, where the JSON form of the same article has none.
std::string_view without_title(std::string_view block, size_t body) {
  // The title may hold a ">", and the tag has its line to itself.
  const std::string_view first_line = block.substr(0, block.find('\n'));
  if (first_line.ends_with("\">")) body = first_line.size();
  const std::string_view text = trim(block.substr(body));
  std::string_view rest = text;
  return attribute_of(block, "title") == std::vector{without_entities(take_until(rest, '\n'))} ? rest : text;
}

size_t cut_doc_blocks(std::string_view text) {
  const size_t last = text.rfind(kClosing);
  return last == kNowhere ? 0 : last + kClosing.size();
}

// WikiExtractor's output: a document is a <doc> block.
void extract_doc_blocks(const Fields& fields, std::string_view text, Documents& documents) {
  while (!(text = trim(text)).empty()) {
    const std::string_view block = text.substr(0, text.find("\n<doc "));
    const size_t body = block.find('>');
    const size_t closing = block.find(kClosing);
    if (!block.starts_with("<doc") || closing == kNowhere || body > closing) {
      documents.malformed(block, "the text is not between <doc> and </doc>");
      text.remove_prefix(block.size());
      continue;
    }
    const auto values_of = [&](size_t field) { return attribute_of(block, fields.filter_fields()[field]); };
    if (fields.accepts(block, documents, values_of)) {
      documents.begin(block);
      documents.add(without_title(block.substr(0, closing), body + 1), true);
      documents.end();
    }
    text.remove_prefix(closing + kClosing.size());
  }
}

}  // namespace

std::string_view advice_on_coca(std::string_view head, std::string_view path) {
  const std::string name = ascii_lower(path.substr(path.rfind('/') + 1));
  head = trim(head);
  const std::string_view first_line = take_until(head, '\n');
  const auto tabs = std::ranges::count(first_line, '\t');
  const std::string first_cell = ascii_lower(first_piece(first_line));
  const bool is_keyed = first_cell == "wordid" || first_cell == "textid" || std::ranges::all_of(first_cell, is_digit);
  const auto is_named = [&](std::string_view part) { return name.find(part) != kNowhere; };
  if (is_keyed && ((tabs >= 3 && (is_named("lexicon") || is_named("sources"))) || (tabs > 0 && is_named("subgenre")))) {
    return "it looks like COCA's table of words or of sources, which is not its text; if it is text, give ⟦text-field⟧ "
           "or ⟦input-format⟧ lines";
  }
  const bool is_token_a_line = is_text_id(first_cell) && std::ranges::count(take_until(head, '\n'), '\t') >= 2;
  if (is_token_a_line || (tabs >= 2 && is_keyed && (name.starts_with("wlp_") || name.starts_with("db_")))) {
    return "it looks like COCA's wlp or db form, which has a token a line; pack the `text` download instead, or give "
           "⟦input-format⟧ lines";
  }
  return {};
}

FoundRecords find_coca(std::string_view head, bool is_coca, const Fields& fields) {
  std::string_view text = trim(head);
  // Some files open with the heading "textID text", and dashes under it.
  for (const std::string_view heading : {"textID", "--"}) {
    if (!text.starts_with(heading)) break;
    take_until(text, '\n');
    text = trim(text);
  }
  // Markdown starts with "##" too.
  const bool has_marks = text.starts_with('@') || text.find(" @ @ @ ") != kNowhere || text.find(" <p> ") != kNowhere;
  const bool has_id = is_text_id(first_piece(text));
  if (!is_coca && !(has_id && has_marks)) return {};
  return RecordFormat{cut_at_space, std::bind_front(extract_coca, std::cref(fields)), false,
                      has_id ? static_cast<size_t>(text.data() - head.data()) : 0};
}

RecordFormat wet_format(const Fields& fields) {
  return {cut_wet, std::bind_front(extract_wet, std::cref(fields)), true};
}

RecordFormat wikiextractor_format(const Fields& fields) {
  return {cut_doc_blocks, std::bind_front(extract_doc_blocks, std::cref(fields)), true};
}

}  // namespace shardvec
