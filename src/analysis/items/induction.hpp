// Vectors from contexts, with no training: Khodak et al.'s "a la carte".
#pragma once

#include "analysis/items/occurrences.hpp"
#include "vectors/word_space.hpp"

namespace shardvec {

// A row for each item, of length 1, or zero if no word around it has a vector. The space's rows must have length 1.
Matrix induce_vectors(const WordSpace& space, const Pack& pack, const Occurrences& occurrences, unsigned threads,
                      const Hooks& hooks);

}  // namespace shardvec
