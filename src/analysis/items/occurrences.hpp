// One parallel scan of a pack, which counts items and samples the words around them. The result depends neither on the
// threads nor, for one item, on which others are sought.
#pragma once

#include "core/hooks.hpp"
#include "corpus/pack.hpp"

namespace shardvec {

inline constexpr size_t kContextWindow = 5;

struct Occurrences {
  // The words around one occurrence, within its sentence. Unused places hold kEndOfSentence.
  struct Context {
    uint64_t lot;  // random, by its place in the corpus; a sample is the contexts with the lowest lots
    uint64_t stretch;
    std::array<Symbol, 2 * kContextWindow> words;
  };

  struct Target {
    uint64_t count = 0;
    std::vector<Context> sample;
  };

  const Target& of_item(size_t item) const { return targets[item_targets[item]]; }

  Vocabulary words;  // the pack's
  // Frequent words, from which to learn how contexts turn into vectors. Target i is word first_anchor + i.
  uint32_t first_anchor = 0;
  uint32_t anchors = 0;
  std::vector<Target> targets;
  std::vector<uint32_t> item_targets;
};

enum class Sought { counts, contexts };

// An item is found whether the pack has its words apart, or has some of them joined as phrases.
Occurrences find_occurrences(const Pack& pack, std::span<const std::string> items, Sought sought, unsigned threads,
                             const ProgressCallback& progress);

}  // namespace shardvec
