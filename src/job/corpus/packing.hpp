// From paths to a finished pack. Each call refuses an output that would destroy something, replaces the output
// atomically, and tells its notes and its account through the hooks.
#pragma once

#include "core/hooks.hpp"
#include "corpus_tools/pack_text.hpp"
#include "files/atomic_file.hpp"

namespace shardvec {

struct WrittenPack : PackAccount {
  uint64_t bytes = 0;
};

WrittenPack pack_files(std::span<const std::string> inputs, const Path& output, PackSettings settings,
                       const Hooks& hooks);
WrittenPack merge_files(std::span<const std::string> parts, const Path& output, PackSettings settings,
                        const Hooks& hooks);

// For any other source, which fills the empty file.
class PackOutput {
 public:
  PackOutput(const Path& output, Hooks hooks);
  const File& file() const { return file_.file(); }
  WrittenPack commit(const PackAccount& account);

 private:
  AtomicFile file_;
  Hooks hooks_;
};

// The first sentences as they would be packed. Throws if there is none.
std::vector<std::string> preview_files(std::span<const std::string> inputs, const PackSettings& settings,
                                       size_t sentences, const Hooks& hooks);

bool is_one_pack(std::span<const std::string> inputs);
// The pack that the inputs name, or else a temporary one of their text, on the disk of `output`.
File open_corpus(std::span<const std::string> inputs, PackSettings settings, const Path& output, const Hooks& hooks);

// Without --temp-dir, temporary files go beside the output: /tmp is often small, or is memory.
void default_temp_dir(PackSettings& settings, const Path& output);
// Warns if nearly all sentences have one token, since such a corpus teaches nothing.
void warn_of_lone_tokens(std::string_view name, uint64_t tokens, uint64_t sentences, const Hooks& hooks);
Json account_json(const WrittenPack& pack);
// For guard_outputs: the inputs, and the files in their folders and globs. An earlier pack there may be replaced.
std::vector<std::string> text_files(std::span<const Path> outputs, std::span<const std::string> inputs,
                                    const PackSettings& settings);

struct PhraseRequest {
  SHARDVEC_GROUP(PhraseSettings, phrases);
  SHARDVEC_SETTING(std::string, list, "", "Join these phrases, one a line, and learn none",
                   excludes("score").excludes("threshold").excludes("min-count"));
  SHARDVEC_GROUP(ListEncoding, lists);
  SHARDVEC_SETTING(std::string, save_list, "", "Write the phrases, best first, as ⟦list⟧ reads them");
};

// Of `resources`, both use only the threads, memory and temporary folder.
WrittenPack pack_phrases(const std::string& corpus, const Path& output, PhraseRequest request, PackSettings resources,
                         const Hooks& hooks);
// As the original word2phrase: lines of tokens in, and lines of tokens out.
void join_phrases_in_text(const std::string& input, const Path& output, const PhraseSettings& settings,
                          PackSettings resources, const Hooks& hooks);

}  // namespace shardvec
