// Ranks the words of a table that never spilled, on all threads. The result is that of Ranking, which merges on one.
#pragma once

#include "core/vocabulary.hpp"
#include "corpus_tools/counting/ranking.hpp"
#include "corpus_tools/counting/word_table.hpp"

namespace shardvec {

// Beyond the table itself, and a copy of its letters.
inline constexpr uint64_t kRankingBytesForWord = 64;

struct RankedTable {
  RankingTotals totals;
  // The vocabulary in order, in consecutive parts.
  std::vector<Vocabulary> words;
  // By the table's ids.
  std::vector<Symbol> symbols;
};

RankedTable rank_table(const WordTable& table, uint64_t min_count, unsigned threads);

}  // namespace shardvec
