// Vectors from contexts, with no training: Khodak et al.'s "a la carte".
#pragma once

#include "analysis/items/occurrences.hpp"
#include "vectors/word_space.hpp"

namespace shardvec {

// Frequent words say little, and would swamp a sum.
inline float weight_at_frequency(double share) {
  constexpr double kKnee = 1e-4;
  return static_cast<float>(kKnee / (kKnee + share));
}

struct ContextWord {
  uint32_t row = 0;
  float weight = 0;  // 0 if it has no vector
};

// By symbol, for the pack's `words`. Throws if none has a vector.
std::vector<ContextWord> weigh_words(const WordSpace& space, const Pack& pack, const Vocabulary& words);

// A row for each item, of length 1, or zero if no word around it has a vector. The space's rows must have length 1.
Matrix induce_vectors(const WordSpace& space, const Pack& pack, const Occurrences& occurrences, unsigned threads,
                      const Hooks& hooks);

}  // namespace shardvec
