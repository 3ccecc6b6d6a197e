#include "kernels/matrix_product.hpp"

#include "targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "matrix_product.cpp"
#include <hwy/foreach_target.h>
// Must follow foreach_target.h.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace shardvec::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Floats = hn::ScalableTag<float>;

constexpr size_t kLanes = hn::MaxLanes(Floats());
// A tile's sums, one row of `right` and one broadcast value fill the 32 or 16 registers.
constexpr size_t kTileRows = 6;
constexpr size_t kTileVectors = HWY_TARGET == HWY_AVX3 || HWY_TARGET == HWY_NEON ? 4 : 2;

template <size_t kRows, size_t kVectors>
HWY_INLINE void add_tile(const MatrixProduct& product, size_t row, size_t column) {
  const Floats floats;
  hn::Vec<Floats> sums[kRows][kVectors];
  for (size_t i = 0; i < kRows; ++i) {
    for (size_t j = 0; j < kVectors; ++j) sums[i][j] = hn::Zero(floats);
  }
  const float* left = product.left + row * product.left_row_step;
  const float* right = product.right + column;
  for (size_t k = 0; k < product.depth; ++k) {
    hn::Vec<Floats> across[kVectors];
    for (size_t j = 0; j < kVectors; ++j) across[j] = hn::LoadU(floats, right + k * product.right_step + j * kLanes);
    for (size_t i = 0; i < kRows; ++i) {
      const auto value = hn::Set(floats, left[i * product.left_row_step + k * product.left_depth_step]);
      for (size_t j = 0; j < kVectors; ++j) sums[i][j] = hn::MulAdd(value, across[j], sums[i][j]);
    }
  }
  float* const corner = product.out + row * product.out_step + column;
  const size_t out_step = product.out_step;
  // Unrolled early, or the sums would live in memory.
#pragma GCC unroll 8
  for (size_t i = 0; i < kRows; ++i) {
#pragma GCC unroll 8
    for (size_t j = 0; j < kVectors; ++j) {
      float* out = corner + i * out_step + j * kLanes;
      hn::StoreU(hn::Add(hn::LoadU(floats, out), sums[i][j]), floats, out);
    }
  }
}

template <size_t kVectors>
void add_columns(const MatrixProduct& product, size_t column) {
  size_t row = 0;
  for (; row + kTileRows <= product.rows; row += kTileRows) add_tile<kTileRows, kVectors>(product, row, column);
  for (; row < product.rows; ++row) add_tile<1, kVectors>(product, row, column);
}

}  // namespace

void add_product_tiles(const MatrixProduct& product) {
  constexpr size_t kWide = kTileVectors * kLanes;
  size_t column = 0;
  for (; column + kWide <= product.columns; column += kWide) add_columns<kTileVectors>(product, column);
  for (; column < product.columns; column += kLanes) add_columns<1>(product, column);
}

}  // namespace shardvec::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace shardvec {

HWY_EXPORT(add_product_tiles);

void add_product(const MatrixProduct& product) { HWY_DYNAMIC_DISPATCH(add_product_tiles)(product); }

}  // namespace shardvec
#endif
