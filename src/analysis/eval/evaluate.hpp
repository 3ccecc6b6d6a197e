// Benchmark scores, by gensim's rules.
#pragma once

#include "text/tables/word_sets.hpp"
#include "vectors/word_space.hpp"

namespace shardvec {

struct ScoringRules {
  uint32_t among_for_analogies;  // later words count as unknown
  uint32_t among_for_pairs;
  bool case_sensitive;
};

// "analogies" and "pairs", with a row for each set. An undefined score is NaN. The space's rows must have length 1.
Json score_sets(const WordSpace& space, std::span<const AnalogySet> analogies, std::span<const PairSet> pairs,
                const ScoringRules& rules, unsigned threads, const Hooks& hooks);

}  // namespace shardvec
