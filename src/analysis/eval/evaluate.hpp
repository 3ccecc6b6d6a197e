// Benchmark scores, by gensim's rules.
#pragma once

#include <functional>

#include "text/tables/word_sets.hpp"
#include "vectors/search.hpp"
#include "vectors/word_space.hpp"

namespace shardvec {

// Gives the form in which words are compared.
using CaseFold = std::function<std::string(std::string_view)>;

// Of the words that fold alike, the first stands for all. Borrows the vectors, whose rows must have length 1.
class Evaluator {
 public:
  Evaluator(const WordSpace& space, CaseFold fold);
  Evaluator(const Evaluator&) = delete;
  Evaluator& operator=(const Evaluator&) = delete;

  // Both give the set's row of the result, and know only the first `among` words. An undefined score is NaN.
  Json score(const AnalogySet& set, uint32_t among, unsigned threads, const ProgressCallback& progress) const;
  Json score(const PairSet& set, uint32_t among) const;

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
