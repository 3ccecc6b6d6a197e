#include <algorithm>
#include <cmath>
#include <numeric>

#include "numerics/permutation.hpp"
#include "numerics/ridge.hpp"
#include "numerics/statistics.hpp"
#include "support/random_matrix.hpp"
#include "support/testing.hpp"

namespace shardvec {
namespace {

TEST_CASE("the nearest orthogonal matrix is orthogonal, and fits as well as the SVD's, at any rank") {
  constexpr size_t kSize = 40;
  const size_t rank = GENERATE(0U, 3U, 39U, 40U, 500U);
  const SquareMatrix square = cross_product(random_matrix(rank, kSize, 1), random_matrix(rank, kSize, 2), 1);
  const SquareMatrix nearest = nearest_orthogonal(square, 1);
  CHECK(nearest_orthogonal(square, 3).values == nearest.values);
  const auto [left, right] = singular_vectors(square);
  double fit = 0;
  double best_fit = 0;
  for (size_t row = 0; row < kSize; ++row) {
    for (size_t column = 0; column < kSize; ++column) {
      double product = 0;
      for (size_t at = 0; at < kSize; ++at) {
        product += nearest.at(row, at) * nearest.at(column, at);
        best_fit += square.at(row, column) * left.at(row, at) * right.at(column, at);
      }
      REQUIRE(product == Approx(row == column ? 1 : 0).margin(1e-6));
      fit += square.at(row, column) * nearest.at(row, column);
    }
  }
  CHECK(fit == Approx(best_fit).epsilon(1e-6));
}

TEST_CASE("points on a slanted line spread along the first axis alone") {
  const auto line = [] {
    Matrix rows(3, 2);
    for (size_t row = 0; row < 3; ++row) {
      rows.row(row)[0] = 3 * static_cast<float>(row) + 10;
      rows.row(row)[1] = 4 * static_cast<float>(row);
    }
    return rows;
  };
  const std::vector<Point> points = in_plane(line(), principal_axes(line(), 1), 1);
  CHECK(std::abs(points[2].x - points[0].x) == Approx(10));
  CHECK(points[2].y == Approx(points[0].y));
}

TEST_CASE("a linear rule is predicted out of fold") {
  const Matrix rows = random_matrix(60, 4, 3);
  std::vector<double> values(rows.rows());
  for (size_t row = 0; row < rows.rows(); ++row) values[row] = 5 + 2 * rows.row(row)[1] - rows.row(row)[3];
  const std::vector<double> predicted = predict_out_of_fold(rows, values, deal_folds(values, 7, 1), 2, {}).predicted;
  for (size_t row = 0; row < rows.rows(); ++row) CHECK(predicted[row] == Approx(values[row]).margin(0.01));
}

TEST_CASE("a cross-validated r has no lean, and its interval holds, as does that of a difference") {
  constexpr size_t kItems = 200;
  constexpr size_t kDim = 30;
  constexpr int kTrials = 100;
  // The ratings follow the first dimension alone, so a model's true r is known from its weights.
  const double signal = GENERATE(0.0, 0.3, 0.48, 0.7);
  double covered = 0;
  double differences_covered = 0;
  double lean = 0;
  for (int trial = 0; trial < kTrials; ++trial) {
    const Matrix rows = random_matrix(kItems, kDim, trial);
    const Matrix noise = random_matrix(kItems, 1, kTrials + trial);
    std::vector<double> values;
    for (size_t row = 0; row < kItems; ++row)
      values.push_back(signal * rows.row(row)[0] + std::sqrt(1 - signal * signal) * noise.row(row)[0]);
    const auto true_r = [&](const Matrix& model) {
      const std::vector<double> weights = fit_ridge(model.copy(), values, 1).weights;
      return signal * weights[0] / std::sqrt(std::inner_product(weights.begin(), weights.end(), weights.begin(), 0.0));
    };
    const double truth = true_r(rows);
    const OutOfFold found = predict_out_of_fold(rows, values, deal_folds(values, 10, 1), 1, {});
    const auto [low, high] = correlation_interval(found.r, kItems);
    covered += low <= truth && truth <= high ? 1 : 0;
    lean += found.r - truth;

    Matrix rival(kItems, kDim / 2);
    for (size_t row = 0; row < kItems; ++row) add_scaled(rival.row(row), rows.row(row).data(), 1);
    std::vector<double> parts =
        correlation_parts(predict_out_of_fold(rival, values, deal_folds(values, 10, 1), 1, {}).standardized, values);
    std::ranges::transform(parts, correlation_parts(found.standardized, values), parts.begin(), std::minus());
    const auto [least, most] = mean_interval(parts);
    const double difference = true_r(rival) - truth;
    differences_covered += least <= difference && difference <= most ? 1 : 0;
  }
  CHECK(covered / kTrials >= 0.92);
  CHECK(differences_covered / kTrials >= 0.92);
  CHECK(std::abs(lean / kTrials) < 0.03);
}

TEST_CASE("the three highest of six values are one division in twenty") {
  const std::vector values = {6.0, 5.0, 4.0, 3.0, 2.0, 1.0};
  CHECK(compare_groups(values, 3).difference == Approx(3));
  const PermutationTest found = test_groups(values, 3, 20, 1, [] {});
  CHECK(found.p == Approx(0.05));
  CHECK(found.p_two_sided == Approx(0.1));
}

TEST_CASE("tied values share their ranks") {
  CHECK(spearman(std::vector{1.0, 2.0, 2.0, 9.0}, std::vector{1.0, 2.0, 3.0, 4.0}) == Approx(std::sqrt(0.9)));
}

}  // namespace
}  // namespace shardvec
