#include "analysis/align.hpp"

#include <algorithm>

#include "algebra.hpp"
#include "analysis/ensemble.hpp"
#include "core/error.hpp"
#include "vectors/fields.hpp"

namespace shardvec {

SharedRows shared_rows(const Vectors& base, std::string_view base_name, const Vectors& other,
                       std::string_view other_name) {
  if (base.matrix.dim() != other.matrix.dim()) {
    fail("{}: row 1 ('{}') has {} dimensions, but {} has {}; train both with the same --dim", other_name,
         excerpt(other.words.word(0)), other.matrix.dim(), base_name, base.matrix.dim());
  }
  const WordIndex index(other.words);
  SharedRows shared;
  for (uint32_t row = 0; row < base.words.size(); ++row) {
    if (const std::optional<uint32_t> found = index.find(base.words.word(row))) {
      shared.base.push_back(row);
      shared.other.push_back(*found);
    }
  }
  if (shared.base.empty()) {
    fail("{}: shares no word with {} (row 1 is '{}' here and '{}' there); use one language and tokenizer for both",
         other_name, base_name, excerpt(other.words.word(0)), excerpt(base.words.word(0)));
  }
  return shared;
}

void rotate_onto(const Matrix& base, Matrix& other, const SharedRows& shared, size_t anchors, unsigned threads) {
  // In batches, so that the anchors are never copied whole.
  constexpr size_t kBatch = 16384;
  anchors = std::min(anchors, shared.base.size());
  SquareMatrix total(base.dim());
  for (size_t first = 0; first < anchors; first += kBatch) {
    const size_t count = std::min(kBatch, anchors - first);
    Matrix from = take_rows(other, std::span(shared.other).subspan(first, count));
    Matrix onto = take_rows(base, std::span(shared.base).subspan(first, count));
    normalize_rows(from, threads);
    normalize_rows(onto, threads);
    std::ranges::transform(total.values, cross_product(from, onto, threads).values, total.values.begin(), std::plus());
  }
  multiply_rows(other, nearest_orthogonal(total), threads);
}

void add_aligned(Vectors& sum, Vectors run, const SharedRows& shared, unsigned threads) {
  if (shared.base.size() < sum.words.size()) sum = take_rows(sum, shared.base);
  if (run.words.size() > shared.other.size() || !std::ranges::is_sorted(shared.other)) {
    run.matrix = take_rows(run.matrix, shared.other);
  }
  add_aligned(sum.matrix, run.matrix, threads);
}

}  // namespace shardvec
