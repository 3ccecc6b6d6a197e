#pragma once

#include "core/matrix.hpp"
#include "core/random.hpp"

namespace shardvec {

inline Matrix random_matrix(size_t rows, size_t dim, uint64_t seed) {
  Random random(seed);
  Matrix matrix(rows, dim);
  for (size_t row = 0; row < rows; ++row) {
    for (float& value : matrix.row(row)) value = static_cast<float>(random.uniform() - 0.5);
  }
  return matrix;
}

}  // namespace shardvec
