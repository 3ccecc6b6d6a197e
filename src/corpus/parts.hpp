// Random parts of a corpus, made of stretches of text that can be taken as independent.
#pragma once

#include <string>

#include "core/random.hpp"

namespace shardvec {

class Pack;

// Long documents are stretches themselves. Short ones may be the lines of a running text, so neighbours stay together.
// Where documents are too few to resample, a stretch is a block. If the pack has groups, each is a stretch.
struct Stretches {
  explicit Stretches(const Pack& pack);

  uint64_t at(uint64_t block, uint64_t document) const {
    // Callers may ask about the document after the last.
    if (document < keys.size()) return keys[document];
    return documents == 0 ? block : document / documents;
  }
  // "37,554 documents"
  std::string in_words() const;

  uint64_t documents = 0;  // in each; 0 for blocks
  uint64_t count = 0;
  // Of the groups, borrowed from the pack.
  std::string_view field;
  std::span<const uint32_t> keys;
};

// The parts that share a seed and `of` are disjoint, and make up the corpus between them.
struct CorpusPart {
  // Resamples count from 0, and each two are the halves of one division.
  static CorpusPart of_resample(uint64_t seed, uint32_t resample) {
    return {Random(seed, Purpose::resamples, resample / 2).next(), resample % 2, 2};
  }

  bool has(uint64_t stretch) const { return Random(seed, stretch).below(of) == index; }

  uint64_t seed = 0;
  uint32_t index = 0;
  uint32_t of = 1;
};

}  // namespace shardvec
