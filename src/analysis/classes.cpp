#include "analysis/classes.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "vectors/search.hpp"
#include "vectors/vectors.hpp"

namespace shardvec {

std::vector<uint32_t> kmeans_classes(const Matrix& matrix, uint32_t classes, unsigned threads) {
  constexpr int kRounds = 10;
  if (classes == 0) fail<UsageError>("the number of classes must be 1 or more");
  std::vector<uint32_t> class_of(matrix.rows());
  for (size_t row = 0; row < matrix.rows(); ++row) class_of[row] = static_cast<uint32_t>(row % classes);

  for (int round = 0; round < kRounds; ++round) {
    Matrix sums(std::min<size_t>(classes, matrix.rows()), matrix.dim());
    for (size_t row = 0; row < matrix.rows(); ++row) {
      const std::span<float> sum = sums.row(class_of[row]);
      std::ranges::transform(sum, matrix.row(row), sum.begin(), std::plus());
    }
    std::vector<uint32_t> live;
    for (uint32_t index = 0; index < sums.rows(); ++index) {
      if (dot(sums.row(index), sums.row(index)) > 0) live.push_back(index);
    }
    Matrix centres = take_rows(sums, live);
    normalize_rows(centres, threads);
    const std::vector<Neighbours> nearest = nearest_rows(centres, centres.rows(), matrix, 1, threads);
    for (size_t row = 0; row < matrix.rows(); ++row) {
      class_of[row] = nearest[row].empty() ? 0 : live[nearest[row].front().row];
    }
  }
  return class_of;
}

}  // namespace shardvec
