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

// transpose(left) * right, for two matrices of one shape, or for their first rows.
SquareMatrix cross_product(const Matrix& left, const Matrix& right, unsigned threads, size_t rows = SIZE_MAX);

// matrix = matrix * square, in place.
void multiply_rows(Matrix& matrix, const SquareMatrix& square, unsigned threads);

// U and V of square = U S transpose(V), by falling singular value. It takes a second at 300 dimensions.
struct SingularVectors {
  SquareMatrix left;
  SquareMatrix right;
};
SingularVectors singular_vectors(const SquareMatrix& square);

// A symmetric square is rotation * these bands * transpose(rotation).
struct Tridiagonal {
  SquareMatrix rotation;
  std::vector<double> diagonal;
  std::vector<double> below;  // element k joins k - 1 and k; the first is 0
};
Tridiagonal tridiagonal_form(const SquareMatrix& symmetric);

// U transpose(V), and far sooner unless the square is all but singular.
SquareMatrix nearest_orthogonal(const SquareMatrix& square, unsigned threads = 1);

// Returns the means.
std::vector<float> subtract_column_means(Matrix& rows);

// The principal axes of the rows, as columns.
SquareMatrix principal_axes(Matrix rows, unsigned threads);

struct Point {
  double x;
  double y;
};

// Each row's place on the first two of the axes.
std::vector<Point> in_plane(Matrix rows, const SquareMatrix& axes, unsigned threads);

}  // namespace shardvec
