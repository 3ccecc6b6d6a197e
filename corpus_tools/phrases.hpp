// Collocations: finding them in a pack, and joining them into single tokens.
#pragma once

#include <optional>

#include "corpus/pack.hpp"
#include "corpus_tools/pack_text.hpp"

namespace shardvec {

enum class PhraseScore { word2phrase, npmi };

struct PhraseSettings {
  SHARDVEC_SETTING(PhraseScore, score, PhraseScore::word2phrase, "How pairs of words are scored",
                   one_of({"word2phrase", "npmi"}));
  SHARDVEC_SETTING(std::optional<double>, threshold, std::nullopt, "Join pairs that score above this",
                   default_is("100; 0.5 for npmi"));
  SHARDVEC_SETTING(uint64_t, min_count, 5, "Never join a rarer pair", range(1));
  // If given, these are joined and nothing is learned. They are normalised as the pack was.
  std::optional<std::vector<std::string>> list = std::nullopt;
};

struct PhraseAccount {
  PackAccount pack;
  // With spaces between their words. Learned ones are by falling score.
  std::vector<std::string> phrases;
  uint64_t tokens_before = 0;
};

// Joins with "_" inside sentences, greedily from the left, the longest phrase first. Of `resources`, only the threads,
// memory and temporary folder are used.
PhraseAccount join_phrases(const Pack& pack, const File& output, const PhraseSettings& settings,
                           const PackSettings& resources, const ProgressCallback& progress);

}  // namespace shardvec
