#include "algebra.hpp"

#include <algorithm>

#include "core/parallel.hpp"
#include "kernels/matrix_product.hpp"

namespace shardvec {

SquareMatrix cross_product(const Matrix& left, const Matrix& right, unsigned threads) {
  // Threads share out the result's rows, not the input's, so each element is summed in one order. A batch is summed
  // as floats, in chunks that stay in cache, and the batches as doubles.
  constexpr size_t kBatch = 8192;
  constexpr size_t kChunk = 128;
  constexpr size_t kStrip = 24;
  const size_t stride = left.stride();
  SquareMatrix result(left.dim());
  for (size_t batch = 0; batch < left.rows(); batch += kBatch) {
    const size_t batch_end = std::min(batch + kBatch, left.rows());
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
  Matrix factor(square.size, square.size);
  for (size_t row = 0; row < square.size; ++row) {
    for (size_t column = 0; column < square.size; ++column) {
      factor.row(row)[column] = static_cast<float>(square.at(row, column));
    }
  }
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

}  // namespace shardvec
