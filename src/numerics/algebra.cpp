#include "numerics/algebra.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>

#include "core/parallel.hpp"
#include "kernels/matrix_product.hpp"

namespace shardvec {
namespace {

Matrix in_floats(const SquareMatrix& square, double scale = 1) {
  Matrix matrix(square.size, square.size);
  for (size_t row = 0; row < square.size; ++row) {
    for (size_t column = 0; column < square.size; ++column)
      matrix.row(row)[column] = static_cast<float>(scale * square.at(row, column));
  }
  return matrix;
}

// Newton and Schulz's step, X (3 - transpose(X) X) / 2, keeps the singular vectors and takes each singular value below
// 1 towards it. These steps are enough for one as small as a float's rounding, but not for zero.
std::optional<Matrix> orthogonal_by_iteration(const SquareMatrix& square, unsigned threads) {
  constexpr int kMostSteps = 64;
  // The step after this leaves only rounding.
  constexpr double kNearEnough = 1e-4;
  const double norm =
      std::sqrt(std::inner_product(square.values.begin(), square.values.end(), square.values.begin(), 0.0));
  Matrix nearer = in_floats(square, norm > 0 ? 1 / norm : 0);
  for (int step = 0; step < kMostSteps; ++step) {
    SquareMatrix factor = cross_product(nearer, nearer, threads);
    double squared_error = 0;
    for (size_t at = 0; at < factor.values.size(); ++at) {
      const double identity = at % (factor.size + 1) == 0 ? 1 : 0;
      const double error = factor.values[at] - identity;
      squared_error += error * error;
      factor.values[at] = identity - error / 2;
    }
    multiply_rows(nearer, factor, threads);
    if (squared_error < kNearEnough * kNearEnough) return nearer;
  }
  return std::nullopt;
}

}  // namespace

SquareMatrix cross_product(const Matrix& left, const Matrix& right, unsigned threads, size_t rows) {
  // Threads share out the result's rows, not the input's, so each element is summed in one order. A batch is summed
  // as floats, in chunks that stay in cache, and the batches as doubles.
  constexpr size_t kBatch = 8192;
  constexpr size_t kChunk = 128;
  constexpr size_t kStrip = 24;
  const size_t stride = left.stride();
  SquareMatrix result(left.dim());
  rows = std::min(rows, left.rows());
  for (size_t batch = 0; batch < rows; batch += kBatch) {
    const size_t batch_end = std::min(batch + kBatch, rows);
    parallel_ranges(result.size, kStrip, threads, [&](size_t begin, size_t end) {
      Matrix strip(end - begin, result.size);
      for (size_t chunk = batch; chunk < batch_end; chunk += kChunk) {
        add_product({.rows = strip.rows(),
                     .depth = std::min(kChunk, batch_end - chunk),
                     .columns = stride,
                     .left = left.row(chunk).data() + begin,
                     .left_row_step = 1,
                     .left_depth_step = stride,
                     .right = right.row(chunk).data(),
                     .right_step = stride,
                     .out = strip.data(),
                     .out_step = stride});
      }
      for (size_t row = begin; row < end; ++row) {
        for (size_t column = 0; column < result.size; ++column)
          result.at(row, column) += strip.row(row - begin)[column];
      }
    });
  }
  return result;
}

void multiply_rows(Matrix& matrix, const SquareMatrix& square, unsigned threads) {
  const Matrix factor = in_floats(square);
  const size_t stride = matrix.stride();
  parallel_ranges(matrix.rows(), 96, threads, [&](size_t begin, size_t end) {
    const std::span<float> rows(matrix.row(begin).data(), (end - begin) * stride);
    const std::vector<float> before(rows.begin(), rows.end());
    std::ranges::fill(rows, 0.0F);
    add_product({.rows = end - begin,
                 .depth = square.size,
                 .columns = stride,
                 .left = before.data(),
                 .left_row_step = stride,
                 .right = factor.data(),
                 .right_step = stride,
                 .out = rows.data(),
                 .out_step = stride});
  });
}

SquareMatrix nearest_orthogonal(const SquareMatrix& square, unsigned threads) {
  SquareMatrix nearest(square.size);
  if (const std::optional<Matrix> found = orthogonal_by_iteration(square, threads)) {
    for (size_t row = 0; row < square.size; ++row) std::ranges::copy(found->row(row), &nearest.at(row, 0));
    return nearest;
  }
  const auto [left, right] = singular_vectors(square);
  for (size_t row = 0; row < square.size; ++row) {
    for (size_t column = 0; column < square.size; ++column) {
      for (size_t at = 0; at < square.size; ++at) nearest.at(row, column) += left.at(row, at) * right.at(column, at);
    }
  }
  return nearest;
}

std::vector<float> subtract_column_means(Matrix& rows) {
  std::vector<double> sums(rows.dim());
  for (size_t row = 0; row < rows.rows(); ++row) std::ranges::transform(sums, rows.row(row), sums.begin(), std::plus());
  std::vector<float> means;
  for (const double sum : sums) means.push_back(static_cast<float>(sum / static_cast<double>(rows.rows())));
  for (size_t row = 0; row < rows.rows(); ++row)
    std::ranges::transform(rows.row(row), means, rows.row(row).begin(), std::minus());
  return means;
}

SquareMatrix principal_axes(Matrix rows, unsigned threads) {
  subtract_column_means(rows);
  return singular_vectors(cross_product(rows, rows, threads)).right;
}

std::vector<Point> in_plane(Matrix rows, const SquareMatrix& axes, unsigned threads) {
  multiply_rows(rows, axes, threads);
  std::vector<Point> points;
  for (size_t i = 0; i < rows.rows(); ++i) points.push_back({rows.row(i)[0], rows.dim() > 1 ? rows.row(i)[1] : 0});
  return points;
}

}  // namespace shardvec
