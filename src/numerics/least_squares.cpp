#include "numerics/least_squares.hpp"

namespace shardvec {

NormalEquations rotate_to_tridiagonal(Matrix& rows, unsigned threads) {
  NormalEquations equations = tridiagonal_form(cross_product(rows, rows, threads));
  multiply_rows(rows, equations.rotation, threads);
  return equations;
}

PenalizedEquations::PenalizedEquations(const NormalEquations& equations, double penalty) {
  for (size_t k = 0; k < equations.diagonal.size(); ++k) {
    multipliers_.push_back(k == 0 ? 0 : equations.below[k] * inverse_pivots_.back());
    inverse_pivots_.push_back(1 / (equations.diagonal[k] + penalty - multipliers_[k] * equations.below[k]));
  }
}

std::vector<double> PenalizedEquations::solve(std::vector<double> right) const {
  for (size_t k = 1; k < right.size(); ++k) right[k] -= multipliers_[k] * right[k - 1];
  for (size_t k = 0; k < right.size(); ++k) right[k] *= inverse_pivots_[k];
  for (size_t k = right.size() - 1; k > 0; --k) right[k - 1] -= multipliers_[k] * right[k];
  return right;
}

double PenalizedEquations::leverage(std::span<const float> row) const {
  double sum = 0;
  double carried = 0;
  for (size_t k = 0; k < row.size(); ++k) {
    carried = row[k] - multipliers_[k] * carried;
    sum += carried * carried * inverse_pivots_[k];
  }
  return sum;
}

}  // namespace shardvec
