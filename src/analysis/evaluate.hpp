// Benchmark scores, by gensim's rules.
#pragma once

#include <functional>

#include "vectors/vectors.hpp"
#include "vectors/word_sets.hpp"

namespace shardvec {

// Gives the form in which words are compared.
using CaseFold = std::function<std::string(std::string_view)>;

struct AnalogyScore {
  uint64_t questions = 0;
  uint64_t attempted = 0;  // those whose four words are known
  uint64_t correct = 0;
};

struct AnalogyScores {
  AnalogyScore total;
  std::vector<AnalogyScore> sections;
};

struct PairScore {
  uint64_t attempted = 0;
  double spearman = 0;  // NaN if undefined
  double pearson = 0;
};

// Of the words that fold alike, the first stands for all. Borrows the vectors, whose rows must have length 1.
class Evaluator {
 public:
  Evaluator(const Vectors& vectors, CaseFold fold);
  Evaluator(const Evaluator&) = delete;
  Evaluator& operator=(const Evaluator&) = delete;

  // Both know only the first `among` rows.
  AnalogyScores score(const AnalogySet& set, uint32_t among, unsigned threads) const;
  PairScore score(const PairSet& set, uint32_t among) const;

 private:
  std::optional<uint32_t> find(std::string_view word, uint32_t among) const;

  const Matrix& matrix_;
  CaseFold fold_;
  Vocabulary folded_;
  WordIndex index_;
};

}  // namespace shardvec
