// Penalised least squares. One rotation makes the normal equations tridiagonal, at a small part of an SVD's cost, and
// each penalty then takes only a pass over a row.
#pragma once

#include "numerics/algebra.hpp"

namespace shardvec {

// transpose(rows) * rows, once the rows have been multiplied by `rotation`.
using NormalEquations = Tridiagonal;

NormalEquations rotate_to_tridiagonal(Matrix& rows, unsigned threads);

// The equations with a penalty on their diagonal, A, as L D transpose(L). Its vectors are in the rotated basis.
class PenalizedEquations {
 public:
  PenalizedEquations(const NormalEquations& equations, double penalty);

  // inverse(A) * right
  std::vector<double> solve(std::vector<double> right) const;
  // row * inverse(A) * transpose(row)
  double leverage(std::span<const float> row) const;

 private:
  std::vector<double> multipliers_;
  std::vector<double> inverse_pivots_;
};

}  // namespace shardvec
