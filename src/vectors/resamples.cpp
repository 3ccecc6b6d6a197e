#include "vectors/resamples.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "core/parallel.hpp"
#include "vectors/vectors.hpp"

namespace shardvec {

Resample narrow_rows(const Matrix& rows, unsigned threads) {
  Matrix narrow(rows.rows(), resample_width(rows.dim()));
  parallel_ranges(rows.rows(), 2048, threads, [&](size_t begin, size_t end) {
    std::vector<int16_t> values(rows.dim());
    for (size_t row = begin; row < end; ++row) {
      const double length = std::sqrt(dot(rows.row(row), rows.row(row)));
      const auto scale = static_cast<float>(length > 0 ? INT16_MAX / length : 0);
      std::ranges::transform(rows.row(row), values.begin(), [&](float value) {
        return static_cast<int16_t>(value * scale + std::copysign(0.5F, value));
      });
      std::memcpy(narrow.row(row).data(), values.data(), values.size() * sizeof(int16_t));
    }
  });
  return std::make_shared<Matrix>(std::move(narrow));
}

void widen_rows(const Matrix& resample, Matrix& rows, unsigned threads) {
  parallel_ranges(rows.rows(), 2048, threads, [&](size_t begin, size_t end) {
    std::vector<int16_t> values(rows.dim());
    for (size_t row = begin; row < end; ++row) {
      std::memcpy(values.data(), resample.row(row).data(), values.size() * sizeof(int16_t));
      std::ranges::copy(values, rows.row(row).begin());
      normalize(rows.row(row));
    }
  });
  resample.evict();
}

void change_resamples(std::vector<Resample>& resamples, size_t dim, unsigned threads,
                      const std::function<void(Matrix& rows)>& change) {
  for (Resample& resample : resamples) {
    Matrix rows(resample->rows(), dim);
    widen_rows(*resample, rows, threads);
    change(rows);
    resample = narrow_rows(rows, threads);
  }
}

std::vector<Resample> take_rows(const std::vector<Resample>& resamples, std::span<const uint32_t> rows) {
  std::vector<Resample> all;
  for (const Resample& resample : resamples) {
    Matrix taken(rows.size(), resample->dim());
    for (size_t i = 0; i < rows.size(); ++i) {
      if (rows[i] < resample->rows()) std::ranges::copy(resample->row(rows[i]), taken.row(i).begin());
    }
    all.push_back(std::make_shared<Matrix>(std::move(taken)));
  }
  return all;
}

}  // namespace shardvec
