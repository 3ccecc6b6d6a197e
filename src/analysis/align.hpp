// Brings spaces with different vocabularies together, by orthogonal Procrustes on the words they share.
#pragma once

#include "vectors/vectors.hpp"

namespace shardvec {

// The same words' rows on each side, in the base's order.
struct SharedRows {
  std::vector<uint32_t> base;
  std::vector<uint32_t> other;
};

// Refuses spaces with different dimensions or no word in common.
SharedRows shared_rows(const Vectors& base, std::string_view base_name, const Vectors& other,
                       std::string_view other_name);

// Rotates every row of `other`, keeping its length. The rotation is the best for the directions of the first
// `anchors` shared words.
void rotate_onto(const Matrix& base, Matrix& other, const SharedRows& shared, size_t anchors, unsigned threads);

// add_aligned for a run with its own vocabulary: the sum keeps only the shared words.
void add_aligned(Vectors& sum, Vectors run, const SharedRows& shared, unsigned threads);

}  // namespace shardvec
