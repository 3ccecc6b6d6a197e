#include "job/corpus/packing.hpp"

#include <fmt/ranges.h>

#include <array>

#include "core/error.hpp"
#include "core/json.hpp"
#include "core/text.hpp"
#include "files/guard.hpp"
#include "files/streams.hpp"
#include "job/corpus/pack_contents.hpp"
#include "text/tables/lists.hpp"

namespace shardvec {
namespace {

void tell_notes(std::span<const PackNote> notes, const Hooks& hooks) {
  for (const PackNote& note : notes) hooks.say(note.is_warning ? Level::warning : Level::info, "{}", note.text());
}

void tell_account(const PackAccount& account, const Hooks& hooks) {
  tell_notes(account.notes, hooks);
  if (account.files > 0) {
    hooks.say(Level::info, "read {} of text from {} file{}", format_bytes(account.text_bytes),
              format_count(account.files), account.files == 1 ? "" : "s");
  }
  if (account.spills > 0) hooks.say(Level::detail, "counts were spilled {} times", account.spills);
  hooks.say(Level::info, "packed {} documents, {} sentences and {} tokens of {} distinct words in {}",
            format_count(account.documents), format_count(account.sentences), format_count(account.tokens),
            format_count(account.words), format_seconds(account.seconds));
}

void tell_phrases(const PhraseAccount& account, bool were_listed, const Hooks& hooks) {
  if (account.pack.tokens == account.tokens_before) {
    return hooks.say(Level::warning, "nothing was joined; {}",
                     were_listed ? "no listed phrase occurs" : "lower ⟦threshold⟧ or ⟦min-count⟧");
  }
  const std::span<const std::string> all = account.phrases;
  hooks.say(Level::info, "{} phrases, such as '{}', leave {} fewer tokens", format_count(all.size()),
            fmt::join(all.first(std::min<size_t>(all.size(), 3)), "', '"),
            format_count(account.tokens_before - account.pack.tokens));
}

}  // namespace

std::vector<std::string> text_files(std::span<const Path> outputs, std::span<const std::string> inputs,
                                    const PackSettings& settings) {
  std::vector<std::string> files(inputs.begin(), inputs.end());
  files.push_back(settings.tokenizer.abbreviations_file);
  for (const Path& output : outputs) {
    if (Pack::is_pack(output)) {
      allow_replacing(output);
    } else if (std::error_code ignored; is_regular_file(output, ignored)) {
      std::ranges::copy(list_input_files(inputs, settings.read), std::back_inserter(files));
      break;
    }
  }
  return files;
}

WrittenPack pack_files(std::span<const std::string> inputs, const Path& output, PackSettings settings,
                       const Hooks& hooks) {
  guard_outputs({&output, 1}, text_files({&output, 1}, inputs, settings));
  default_temp_dir(settings, output);
  PackOutput pack(output, hooks);
  return pack.commit(pack_text(inputs, pack.file(), settings, hooks.progress));
}

WrittenPack merge_files(std::span<const std::string> parts, const Path& output, PackSettings settings,
                        const Hooks& hooks) {
  guard_outputs({&output, 1}, parts);
  default_temp_dir(settings, output);
  PackOutput pack(output, hooks);
  return pack.commit(merge_packs(parts, pack.file(), settings, hooks.progress));
}

PackOutput::PackOutput(const Path& output, Hooks hooks) : file_(output, kPackKind.magic), hooks_(std::move(hooks)) {
  // As in `pack -o *.txt`, where the output's name was forgotten.
  const FileChoice is_corpus = ending_in({".txt", ".csv", ".tsv", ".json", ".jsonl"});
  if (std::error_code ignored; is_corpus(output.native()) && is_regular_file(output, ignored) && !Pack::is_pack(output))
    fail<UsageError>(
        "{}: the pack would replace this file, which looks like a corpus; give the pack a name that ends in .svp",
        output.string());
  if (!is_blank_file(file()) || output == "-") {
    fail<UsageError>("{}: a pack cannot be written to a pipe, a device, a log or standard output; name a file",
                     output.string());
  }
}

WrittenPack PackOutput::commit(const PackAccount& account) {
  const WrittenPack pack = {account, file().size()};
  file_.commit();
  tell_account(pack, hooks_);
  hooks_.say(Level::info, "wrote {}: {}, {:.2f} bytes a token", file().name(), format_bytes(pack.bytes),
             static_cast<double>(pack.bytes) / static_cast<double>(pack.tokens));
  warn_of_lone_tokens(file().name(), pack.tokens, pack.sentences, hooks_);
  return pack;
}

std::vector<std::string> preview_files(std::span<const std::string> inputs, const PackSettings& settings,
                                       size_t sentences, const Hooks& hooks) {
  std::vector<PackNote> notes;
  std::vector<std::string> lines = preview_text(inputs, settings, sentences, notes);
  tell_notes(notes, hooks);
  if (lines.empty()) fail("no words were found; check that the input is not empty, and how it is read");
  return lines;
}

bool is_one_pack(std::span<const std::string> inputs) { return inputs.size() == 1 && Pack::is_pack(inputs.front()); }

File open_corpus(std::span<const std::string> inputs, PackSettings settings, const Path& output, const Hooks& hooks) {
  if (is_one_pack(inputs)) return File::open(inputs.front());
  default_temp_dir(settings, output);
  const File packed = File::temporary(temp_dir_of(settings));
  tell_account(pack_text(inputs, packed, settings, hooks.progress), hooks);
  return packed.duplicate(inputs.size() == 1 ? inputs.front() : inputs.front() + " and the other inputs");
}

void default_temp_dir(PackSettings& settings, const Path& output) {
  if (settings.temp_dir.empty() && !is_stream(output))
    settings.temp_dir = output.has_parent_path() ? output.parent_path() : ".";
}

void warn_of_lone_tokens(std::string_view name, uint64_t tokens, uint64_t sentences, const Hooks& hooks) {
  // At most one sentence in five can then have a second token.
  constexpr uint64_t kFewestSentences = 5;
  if (sentences < kFewestSentences || tokens > sentences + sentences / 5) return;
  hooks.say(Level::warning,
            "{}: nearly all sentences have one token ({} tokens in {} sentences), so words have no neighbours to learn "
            "from. If the text has a word a line, give ⟦join-lines⟧; if it is a table or JSON, name the text with "
            "⟦text-field⟧; if commas or bars part its tokens, make them spaces",
            name, format_count(tokens), format_count(sentences));
}

Json account_json(const WrittenPack& pack) {
  Json notes = Json::object();
  for (const PackNote& note : pack.notes)
    notes[note.key] = {{"count", note.count}, {"first", spell_settings(note.first, Spelling::flag)}};
  return {{"files", pack.files},         {"text_bytes", pack.text_bytes}, {"documents", pack.documents},
          {"sentences", pack.sentences}, {"tokens", pack.tokens},         {"vocabulary", pack.words},
          {"spills", pack.spills},       {"seconds", pack.seconds},       {"notes", notes},
          {"bytes", pack.bytes}};
}

WrittenPack pack_phrases(const std::string& corpus, const Path& output, PhraseRequest request, PackSettings resources,
                         const Hooks& hooks) {
  guard_outputs(std::array<Path, 2>{output, request.save_list}, std::array{corpus, request.list});
  default_temp_dir(resources, output);
  const Pack pack(corpus);
  PhraseSettings& settings = request.phrases;
  if (!request.list.empty()) settings.list = read_words(request.list, request.lists.encoding, hooks);
  std::optional<AtomicFile> saved;
  if (!request.save_list.empty()) saved.emplace(request.save_list);

  PackOutput joined(output, hooks);
  const PhraseAccount account = join_phrases(pack, joined.file(), settings, resources, hooks.progress);
  if (saved && !account.phrases.empty()) saved->write(fmt::format("{}\n", fmt::join(account.phrases, "\n")));
  tell_phrases(account, settings.list.has_value(), hooks);
  WrittenPack written = joined.commit(account.pack);
  if (saved) saved->commit();
  return written;
}

void join_phrases_in_text(const std::string& input, const Path& output, const PhraseSettings& settings,
                          PackSettings resources, const Hooks& hooks) {
  resources.read.format = InputFormat::lines;
  resources.read.takes_any_bytes = true;
  resources.tokenizer.kind = TokenizerKind::whitespace;
  default_temp_dir(resources, output);
  AtomicFile text(output);
  File joined = File::temporary(temp_dir_of(resources));
  const PhraseAccount account = join_phrases(Pack(open_corpus({&input, 1}, resources, output, hooks)), joined, settings,
                                             resources, hooks.progress);
  hooks.say(Level::info, "joined {} pairs, of {} kinds", format_count(account.tokens_before - account.pack.tokens),
            format_count(account.phrases.size()));
  unpack(Pack(std::move(joined)), false, [&](std::string_view lines) { text.write(lines); });
  text.commit();
}

}  // namespace shardvec
