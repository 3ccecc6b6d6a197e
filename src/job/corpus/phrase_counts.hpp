// How often the phrases of a list occur in a pack that has their words apart.
#pragma once

#include "job/corpus/pack_contents.hpp"

namespace shardvec {

struct PhraseCount {
  std::string phrase;
  uint64_t count;
};

// Of the entries that have several words and are missing as tokens. Says how to give vectors to those that occur.
std::vector<PhraseCount> count_missing_phrases(const Pack& pack, const ListCoverage& coverage, unsigned threads,
                                               const Hooks& hooks);
Json json_of(const std::vector<PhraseCount>& counts);

}  // namespace shardvec
