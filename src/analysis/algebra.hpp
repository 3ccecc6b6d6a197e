// Dense algebra on tall matrices. No result depends on the number of threads or on the machine's caches.
#pragma once

#include <vector>

#include "core/matrix.hpp"

namespace shardvec {

// Row by row.
struct SquareMatrix {
  explicit SquareMatrix(size_t side) : size(side), values(side * side) {}
  double& at(size_t row, size_t column) { return values[row * size + column]; }
  double at(size_t row, size_t column) const { return values[row * size + column]; }

  size_t size;
  std::vector<double> values;
};

// transpose(left) * right, for two matrices of one shape.
SquareMatrix cross_product(const Matrix& left, const Matrix& right, unsigned threads);

// matrix = matrix * square, in place.
void multiply_rows(Matrix& matrix, const SquareMatrix& square, unsigned threads);

// The two below are in svd.cpp. With square = U S transpose(V): U transpose(V), and V by falling singular value.
SquareMatrix nearest_orthogonal(const SquareMatrix& square);
SquareMatrix right_singular_vectors(const SquareMatrix& square);

}  // namespace shardvec
