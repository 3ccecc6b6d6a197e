#include "cli/pack_options.hpp"

#include <algorithm>

#include "cli/console.hpp"
#include "core/atomic_file.hpp"
#include "core/error.hpp"
#include "core/json.hpp"
#include "core/text.hpp"
#include "corpus/pack.hpp"
#include "job/output_guards.hpp"
#include "machine/limits.hpp"

namespace shardvec::cli {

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
