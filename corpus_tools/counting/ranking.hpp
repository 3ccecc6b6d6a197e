// Puts counted words in order of falling count.
#pragma once

#include <algorithm>
#include <deque>

#include "core/vocabulary.hpp"
#include "corpus/pack_writer.hpp"
#include "corpus_tools/counting/scratch.hpp"
#include "corpus_tools/counting/word_table.hpp"

namespace shardvec {

// Stands for a word that is not kept.
inline constexpr Symbol kDropped = UINT32_MAX;

struct Run {
  Tape words;  // as WordTable::write_sorted leaves it
  uint32_t ids;
};

struct RankingTotals {
  uint64_t words = 0;
  uint64_t tokens = 0;
  uint64_t dropped_tokens = 0;
  uint64_t highest_count = 0;

  // Returns whether the word is kept.
  bool count(uint64_t occurrences, uint64_t min_count) {
    const bool is_kept = occurrences >= min_count;
    *this += {is_kept ? 1U : 0U, is_kept ? occurrences : 0, is_kept ? 0 : occurrences, occurrences};
    return is_kept;
  }

  void operator+=(const RankingTotals& more) {
    words += more.words;
    tokens += more.tokens;
    dropped_tokens += more.dropped_tokens;
    highest_count = std::max(highest_count, more.highest_count);
  }
};

// Merges sorted runs of counted words, without holding the vocabulary in memory. Words leave the merge in order of
// their bytes, so filing each under its count is all the sorting that is left.
class Ranking {
 public:
  Ranking(Scratch& scratch, std::deque<Run>& runs, uint64_t min_count);

  const RankingTotals& totals() const { return totals_; }
  void write_words(PackWriter& writer);
  // The final symbol for each of a run's ids. Once for each run, after write_words.
  std::vector<Symbol> take_symbols(size_t run);

 private:
  struct Tier {  // the words that have one count
    uint64_t count;
    Tape words;
    uint32_t size = 0;
    Symbol first_symbol = 0;
  };

  std::deque<Tier> tiers_;
  std::deque<Run> places_;  // for each run: its ids, each with a tier and a position in it
  RankingTotals totals_;
};

// Beyond the table itself, and a copy of its letters.
inline constexpr uint64_t kRankingBytesForWord = 64;

struct RankedTable {
  RankingTotals totals;
  // The vocabulary in order, in consecutive parts.
  std::vector<Vocabulary> words;
  // By the table's ids.
  std::vector<Symbol> symbols;
};

// For a table that never spilled, on all threads. The result is that of Ranking, which merges on one.
RankedTable rank_table(const WordTable& table, uint64_t min_count, unsigned threads);

}  // namespace shardvec
