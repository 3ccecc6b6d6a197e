// Joining phrases, from paths to a finished file.
#pragma once

#include "corpus_tools/phrases.hpp"
#include "job/corpus/packing.hpp"

namespace shardvec {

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
