// Finds the pairs of neighbouring words that score above a threshold, from exact counts.
#pragma once

#include "corpus_tools/phrases.hpp"
#include "corpus_tools/resources.hpp"
#include "corpus_tools/rewrite/pair_table.hpp"

namespace shardvec {

double threshold_of(const PhraseSettings& settings);

// By falling score. `words` are the pack's words that reach min_count.
std::vector<Pair> find_collocations(const Pack& pack, const Vocabulary& words, const PhraseSettings& settings,
                                    const Resources& resources, const ProgressCallback& progress);

}  // namespace shardvec
