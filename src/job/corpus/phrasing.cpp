#include "job/corpus/phrasing.hpp"

#include <fmt/ranges.h>

#include <array>

#include "core/error.hpp"
#include "core/text.hpp"
#include "files/atomic_file.hpp"
#include "job/corpus/pack_contents.hpp"
#include "text/tables/lists.hpp"

namespace shardvec {
namespace {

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

WrittenPack pack_phrases(const std::string& corpus, const Path& output, PhraseRequest request, PackSettings resources,
                         const Hooks& hooks) {
  guard_outputs(std::array<Path, 2>{output, request.save_list}, std::array{corpus, request.list});
  default_temp_dir(resources, output);
  const Pack pack(corpus);
  PhraseSettings& settings = request.phrases;
  if (!request.list.empty()) settings.list = read_words(request.list, request.lists.encoding, hooks);
  std::optional<AtomicFile> saved;
  if (!request.save_list.empty()) saved.emplace(request.save_list);

  WrittenPack written = make_pack(output, hooks, [&](const File& file) {
    const PhraseAccount account = join_phrases(pack, file, settings, resources, hooks.progress);
    if (saved && !account.phrases.empty()) saved->write(fmt::format("{}\n", fmt::join(account.phrases, "\n")));
    tell_phrases(account, settings.list.has_value(), hooks);
    return account.pack;
  });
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
