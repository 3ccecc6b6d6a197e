// The weights. Workers share them without locks (see kernels/update.hpp).
#pragma once

#include <array>

#include "shardvec/core/matrix.hpp"
#include "shardvec/core/random.hpp"
#include "shardvec/train/settings.hpp"

namespace shardvec {

// Rows in either precision, padded with zeros to whole cache lines.
class Table {
 public:
  Table() = default;
  Table(size_t rows, size_t dim, Precision precision);

  static size_t row_bytes_for(size_t dim, Precision precision);

  size_t rows() const { return rows_; }
  size_t dim() const { return dim_; }
  Precision precision() const { return precision_; }
  size_t row_bytes() const { return row_bytes_; }
  const PageBuffer& buffer() const { return buffer_; }
  Row row(size_t index) const { return buffer_.data() + index * row_bytes_; }
  // fp32 only.
  float* floats(size_t index) const { return reinterpret_cast<float*>(row(index)); }

  // For a row that is about to be swept whole, at an address that the processor cannot guess.
  void prefetch(size_t index) const {
    for (size_t offset = 0; offset < row_bytes_; offset += kCacheLine) __builtin_prefetch(row(index) + offset);
  }

  void get(size_t index, std::span<float> values) const;
  // bf16 rounds stochastically.
  void set(size_t index, std::span<const float> values, Random& random) const;

  // Every `step`th row. Gives up its memory as it goes, so the two never coexist whole.
  Matrix into_matrix(size_t step = 1) &&;

 private:
  size_t rows_ = 0;
  size_t dim_ = 0;
  Precision precision_ = Precision::fp32;
  size_t row_bytes_ = 0;
  PageBuffer buffer_;
};

enum Side : size_t { kInputSide, kOutputSide };
inline constexpr std::array kSides = {kInputSide, kOutputSide};

// Indexed by Side.
using Model = std::array<Table, 2>;

uint64_t model_bytes(const ModelSettings& settings, uint64_t words);

// Inputs uniform in +-0.5/dim and outputs zero. The values depend on the seed and not on the threads.
Model starting_model(const ModelSettings& settings, uint32_t words, const Topology& topology, unsigned threads);

bool is_finite(const Table& table, unsigned threads);

}  // namespace shardvec
