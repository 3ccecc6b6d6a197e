// Benchmark scores, by gensim's rules.
#pragma once

#include <functional>

#include "text/tables/word_sets.hpp"
#include "vectors/search.hpp"
#include "vectors/word_space.hpp"

namespace shardvec {

// Gives the form in which words are compared.
using CaseFold = std::function<std::string(std::string_view)>;

struct AnalogyScore {
  std::string name;  // of the set or the section
  uint64_t questions = 0;
  uint64_t attempted = 0;  // those whose four words are known
  uint64_t correct = 0;
};

struct AnalogyScores {
  AnalogyScore total;
  std::vector<AnalogyScore> sections;
  uint64_t skipped_lines = 0;
};

struct PairScore {
  std::string name;
  uint64_t pairs = 0;
  uint64_t attempted = 0;
  double spearman = 0;  // NaN if undefined
  double pearson = 0;
  uint64_t skipped_lines = 0;
};

// Of the words that fold alike, the first stands for all. Borrows the vectors, whose rows must have length 1.
class Evaluator {
 public:
  Evaluator(const WordSpace& space, CaseFold fold);
  Evaluator(const Evaluator&) = delete;
  Evaluator& operator=(const Evaluator&) = delete;

  // Both know only the first `among` rows.
  AnalogyScores score(const AnalogySet& set, uint32_t among, unsigned threads, const ProgressCallback& progress) const;
  PairScore score(const PairSet& set, uint32_t among) const;

 private:
  std::optional<uint32_t> find(std::string_view word, uint32_t among) const;

  struct Asked;
  // Nothing if each of the neighbours is a spelling of a word in the question.
  std::optional<bool> is_right(const Asked& asked, const Neighbours& neighbours) const;

  const Matrix& matrix_;
  CaseFold fold_;
  Vocabulary folded_;
  WordIndex index_;
};

}  // namespace shardvec
