// One parallel scan of a pack, which sums the contexts of items in each unit. The sums do not depend on the threads.
#pragma once

#include "analysis/compare/units.hpp"
#include "analysis/items/induction.hpp"

namespace shardvec {

// An item and the words around it, within its sentence.
struct Passage {
  static constexpr size_t kReach = 12;

  uint64_t lot;  // random, by its place in the corpus
  uint64_t document;
  std::vector<Symbol> words;
  size_t begin;  // of the item
  size_t end;
};

// Turns the words around an item into a vector. It borrows the rows, and threads share it.
class ContextVectors {
 public:
  ContextVectors(const Matrix& rows, std::vector<ContextWord> words) : rows_(rows), words_(std::move(words)) {}

  size_t dim() const { return rows_.dim(); }
  // Writes their weighted sum to a row of a Matrix, and returns its length, which is 0 if none has a vector.
  double sum(std::span<const Symbol> text, size_t begin, size_t end, std::span<float> row) const;

 private:
  const Matrix& rows_;
  std::vector<ContextWord> words_;
};

struct Usage {
  // By item, and within it by unit. Each context has length 1.
  Matrix sums;
  std::vector<uint64_t> counts;
  // By item, and within it by group: a random sample.
  std::vector<std::vector<Passage>> passages;
};

// Each item is its words, and no two are the same.
Usage scan_usage(const Pack& pack, const Vocabulary& words, const Units& units, const ContextVectors& contexts,
                 std::span<const std::vector<std::string>> items, unsigned threads, const ProgressCallback& progress);

}  // namespace shardvec
