#include "cli/pack_options.hpp"

#include <algorithm>

#include "cli/console.hpp"
#include "shardvec/core/atomic_file.hpp"
#include "shardvec/core/error.hpp"
#include "shardvec/core/json.hpp"
#include "shardvec/core/text.hpp"
#include "shardvec/corpus/pack.hpp"
#include "shardvec/job/output_guards.hpp"
#include "shardvec/machine/limits.hpp"

namespace shardvec::cli {

void declare_pack_options(Options& options, PackSettings& settings) {
  ReadSettings& read = settings.read;
  options.section("Reading text");
  options.choice("input-format", read.format, {"auto", "lines", "json", "csv", "wikiextractor", "wet"},
                 "How files divide into documents");
  options.add("text-field", read.text_fields, "NAME", "The JSON field (a.b if nested) or CSV column")
      .default_is("text");
  options.add("where", read.filters, "FIELD=VALUE", "Keep only such records; != leaves them out");
  options.add("include", read.include, "GLOB", "Read only such files from folders and archives");
  options.add("exclude", read.exclude, "GLOB", "Leave out such files from folders and archives");
  options.add("encoding", read.encoding, "NAME", "The text's encoding, such as windows-1251 or gbk")
      .default_is("UTF-8, or as a byte order mark says");
  options.flag("join-lines", read.join_lines, "Join hard-wrapped lines; a blank line ends a paragraph");
  options.flag("strip-markup", read.strip_markup, "Drop HTML tags and decode entities such as &amp;");
  options.flag("no-header", read.no_header, "Tables have no header row; their columns are named 1, 2, 3...");
  options.flag("no-quotes", read.no_quotes, "Quotation marks in tables are ordinary text");
  options.flag("short-rows", read.short_rows, "Rows of tables may leave out their last cells");
  options.flag("skip-bad", read.skip_bad, "Skip and count malformed records, rather than stop");
  options.bytes("max-record", read.max_record_bytes, "The largest record; a plain line has no limit");

  TokenizerSettings& tokenizer = settings.tokenizer;
  options.section("Packing text");
  options.choice("tokenizer", tokenizer.kind, {"words", "whitespace"},
                 "`words` finds words and sentences; `whitespace` keeps tokens as they are, a sentence a line");
  options.flag("keep-case", tokenizer.keep_case, "Do not turn words to lower case");
  options.choice("numbers", tokenizer.numbers, {"keep", "drop", "mask"},
                 "What becomes of numbers; `mask` writes <num>");
  options.choice("urls", tokenizer.urls, {"keep", "drop", "mask"}, "What becomes of URLs; `mask` writes <url>");
  options.flag("dedup", settings.dedup, "Keep only the first of identical sentences");
  declare_resource_options(options, settings);
}

void declare_resource_options(Options& options, PackSettings& settings) {
  settings.memory_bytes = std::max(job_limits().memory_bytes / 2, uint64_t{64} << 20);
  options.bytes("memory", settings.memory_bytes, "Memory for packing; past it, counts spill to disk")
      .default_is("half of what the job may use");
  options.add("temp-dir", settings.temp_dir, "DIR", "Where temporary files go").default_is("beside the output");
}

void default_temp_dir(PackSettings& settings, const Path& output) {
  std::error_code ignored;
  const bool is_stream =
      output == "-" || (std::filesystem::exists(output, ignored) && !std::filesystem::is_regular_file(output, ignored));
  if (settings.temp_dir.empty() && !is_stream)
    settings.temp_dir = output.has_parent_path() ? output.parent_path() : ".";
}

void log_notes(std::span<const PackNote> notes) {
  for (const PackNote& note : notes) {
    log(note.is_warning ? Level::warning : Level::info, "{}: {}{}{}", note.description, format_count(note.count),
        note.first.empty() ? "" : "; the first is ", note.first);
  }
}

void log_account(const PackAccount& account) {
  log_notes(account.notes);
  if (account.files > 0) {
    log(Level::info, "read {} of text from {} file{}", format_bytes(account.text_bytes), format_count(account.files),
        account.files == 1 ? "" : "s");
  }
  if (account.spills > 0) log(Level::detail, "counts were spilled {} times", account.spills);
  log(Level::info, "packed {} documents, {} sentences and {} tokens of {} distinct words in {}",
      format_count(account.documents), format_count(account.sentences), format_count(account.tokens),
      format_count(account.words), format_seconds(account.seconds));
}

Json account_json(const PackAccount& account) {
  Json notes = Json::object();
  for (const PackNote& note : account.notes) notes[note.key] = {{"count", note.count}, {"first", note.first}};
  return {{"files", account.files},         {"text_bytes", account.text_bytes}, {"documents", account.documents},
          {"sentences", account.sentences}, {"tokens", account.tokens},         {"vocabulary", account.words},
          {"spills", account.spills},       {"seconds", account.seconds},       {"notes", notes}};
}

void make_pack(const std::string& path, bool json, const std::function<PackAccount(const File&)>& write) {
  refuse_pack_over_corpus(path);
  AtomicFile output(path);
  if (!output.file().is_regular() || path == "-") {
    fail<UsageError>("{}: a pack cannot be written to a pipe, a device or standard output; name a file", path);
  }
  const PackAccount account = write(output.file());
  const uint64_t bytes = output.file().size();
  output.commit();
  log_account(account);
  log(Level::info, "wrote {}: {}, {:.2f} bytes a token", path, format_bytes(bytes),
      static_cast<double>(bytes) / static_cast<double>(account.tokens));
  if (!json) return;
  Json fields = account_json(account);
  fields["bytes"] = bytes;
  print_json(fields);
}

}  // namespace shardvec::cli
