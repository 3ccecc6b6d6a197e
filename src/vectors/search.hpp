// Exact search for the largest dot products, which on rows of length 1 are cosines.
#pragma once

#include <vector>

#include "core/hooks.hpp"
#include "core/matrix.hpp"

namespace shardvec {

struct Neighbour {
  uint32_t row;
  float score;
};

// Best first; of equal scores, the earlier row.
using Neighbours = std::vector<Neighbour>;

// Rows that are searched where they lie. Each one's scores are multiplied by its scale, if there are any.
struct SearchedRows {
  const float* values;
  size_t rows;
  size_t stride;
  std::span<const float> scales = {};
};

// For each query, the `count` best. The result does not depend on the threads.
std::vector<Neighbours> nearest_rows(const SearchedRows& candidates, const Matrix& queries, size_t count,
                                     unsigned threads, const ProgressCallback& progress);
// Of the first `among` candidates.
std::vector<Neighbours> nearest_rows(const Matrix& candidates, size_t among, const Matrix& queries, size_t count,
                                     unsigned threads, const ProgressCallback& progress = {});

// The same for queries that are rows of the matrix, each left out of its own result.
std::vector<Neighbours> neighbours_of(const Matrix& matrix, size_t among, std::span<const uint32_t> rows, size_t count,
                                      unsigned threads, const ProgressCallback& progress = {});

// "a is to b as c is to what?"
struct Analogy {
  uint32_t a;
  uint32_t b;
  uint32_t c;
};

// By cosine to b - a + c, leaving out those three. The matrix's rows must have length 1.
std::vector<Neighbours> solve_analogies(const Matrix& matrix, size_t among, std::span<const Analogy> analogies,
                                        size_t count, unsigned threads, const ProgressCallback& progress = {});

}  // namespace shardvec
