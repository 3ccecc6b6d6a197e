// The words of a model, and how the pack's symbols map onto their rows.
#pragma once

#include "corpus/pack.hpp"

namespace shardvec {

struct Lexicon {
  // By falling count. Words that the corpus lacks come last, with a count of 0, and are never trained.
  Vocabulary words;
  // How often the corpus has any of them.
  uint64_t tokens = 0;
  // The first this many ids are their own rows, which is usually all of them.
  uint32_t ranked = 0;
  // The row of each later id, or kNoRow; ids past its end have none.
  std::vector<uint32_t> row_of_rest;
  // By row, the share of its tokens that subsampling keeps. If empty, the counts decide.
  std::vector<double> kept_shares;

  static constexpr uint32_t kNoRow = kMaxWords;
  uint32_t row_of(uint32_t id) const {
    return id < ranked ? id : id - ranked < row_of_rest.size() ? row_of_rest[id - ranked] : kNoRow;
  }
};

struct WordChoice {
  uint64_t min_count = 1;
  uint64_t max_words = kMaxWords;
  // Kept whatever their count, if the corpus has them.
  const Vocabulary* keep = nullptr;
  // Kept even if the corpus lacks them.
  const Vocabulary* inherit = nullptr;
};

// Both refuse a choice that leaves fewer than two words to train.
Lexicon choose_words(const Pack& pack, const WordChoice& choice);
// Exactly these words, with these counts, which must fall.
Lexicon adopt_words(const Pack& pack, Vocabulary words, std::vector<double> kept_shares);

}  // namespace shardvec
