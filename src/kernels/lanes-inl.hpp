// The vector arithmetic of the update: sums across lanes, and the logistic loss.
// Highway compiles this once for each instruction set, hence the toggling guard.
#if defined(SHARDVEC_LANES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SHARDVEC_LANES_INL
#undef SHARDVEC_LANES_INL
#else
#define SHARDVEC_LANES_INL
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "core/matrix.hpp"
#include "kernels/update.hpp"

#define SHARDVEC_UNROLLED _Pragma("GCC unroll 32")

HWY_BEFORE_NAMESPACE();
namespace shardvec::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// Vectors go in plain arrays: on NEON, std::array would construct them outside the attributes of the target.
using Floats = hn::ScalableTag<float>;
using Words = hn::RebindToUnsigned<Floats>;
using FloatVector = hn::Vec<Floats>;
using WordVector = hn::Vec<Words>;
constexpr size_t kLanes = hn::MaxLanes(Floats());
constexpr size_t kLineFloats = kCacheLine / sizeof(float);

HWY_INLINE FloatVector splat(float value) { return hn::Set(Floats(), value); }
HWY_INLINE WordVector splat_bits(uint32_t value) { return hn::Set(Words(), value); }

HWY_INLINE FloatVector load(const float* values) { return hn::Load(Floats(), values); }
HWY_INLINE void store(FloatVector vector, float* values) { hn::Store(vector, Floats(), values); }

#if HWY_TARGET == HWY_SCALAR

template <size_t kFirst, size_t kCount>
HWY_INLINE FloatVector lane_sums(const FloatVector* vectors) {
  return vectors[kFirst];
}

#else

// Within each block of four lanes, the sums of four vectors. Shuffles that stay inside a block are the cheap ones.
template <size_t kFirst, size_t kCount>
HWY_INLINE FloatVector block_sums(const FloatVector* vectors) {
  const hn::Repartition<uint64_t, Floats> pairs;
  const auto fold = [&](size_t index) HWY_ATTR {
    const FloatVector left = vectors[index];
    const FloatVector right = vectors[std::min(index + 1, kCount - 1)];
    return hn::BitCast(pairs,
                       hn::Add(hn::InterleaveLower(Floats(), left, right), hn::InterleaveUpper(Floats(), left, right)));
  };
  const auto low = fold(kFirst);
  const auto high = fold(kFirst + 2 < kCount ? kFirst + 2 : kFirst);
  return hn::Add(hn::BitCast(Floats(), hn::InterleaveLower(pairs, low, high)),
                 hn::BitCast(Floats(), hn::InterleaveUpper(pairs, low, high)));
}

// The lower half is `low` with its halves added, and the upper half is `high` likewise.
HWY_INLINE FloatVector fold_halves(FloatVector low, FloatVector high) {
  return hn::Add(hn::ConcatLowerLower(Floats(), high, low), hn::ConcatUpperUpper(Floats(), high, low));
}

// Lane n of the result is the sum of all lanes of vectors[kFirst + n]; lanes past kCount hold copies.
// Folding vectors together takes far fewer shuffles than summing each alone.
template <size_t kFirst, size_t kCount>
HWY_INLINE FloatVector lane_sums(const FloatVector* vectors) {
  constexpr auto kStart = [](size_t block) { return kFirst + 4 * block < kCount ? kFirst + 4 * block : kFirst; };
  const FloatVector first = block_sums<kFirst, kCount>(vectors);
  if constexpr (kLanes == 4) {
    return first;
  } else if constexpr (kLanes == 8) {
    return fold_halves(first, block_sums<kStart(1), kCount>(vectors));
  } else {
    const FloatVector even = fold_halves(first, block_sums<kStart(2), kCount>(vectors));
    const FloatVector odd = fold_halves(block_sums<kStart(1), kCount>(vectors), block_sums<kStart(3), kCount>(vectors));
    return hn::Add(hn::OddEvenBlocks(odd, even), hn::SwapAdjacentBlocks(hn::OddEvenBlocks(even, odd)));
  }
}

#endif

// For |x| < 80, within 4e-6: a power of two, times a Taylor series in what is left.
HWY_INLINE FloatVector exponential(FloatVector x) {
  // Adding this leaves the nearest integer in the low bits.
  const FloatVector rounder = splat(0x1.8p23F);
  const FloatVector shifted = hn::MulAdd(x, splat(std::numbers::log2e_v<float>), rounder);
  const FloatVector rest = hn::NegMulAdd(hn::Sub(shifted, rounder), splat(std::numbers::ln2_v<float>), x);
  const FloatVector square = hn::Mul(rest, rest);
  const FloatVector high = hn::MulAdd(hn::MulAdd(rest, splat(1.0F / 120), splat(1.0F / 24)), square,
                                      hn::MulAdd(rest, splat(1.0F / 6), splat(0.5F)));
  const FloatVector series = hn::MulAdd(high, square, hn::Add(rest, splat(1)));
  return hn::BitCast(Floats(), hn::Add(hn::BitCast(Words(), series), hn::ShiftLeft<23>(hn::BitCast(Words(), shifted))));
}

// A sum of logarithms, without taking one for each term: the terms are multiplied, with the exponents counted apart.
class LogSum {
 public:
  HWY_INLINE LogSum() : mantissas_(splat(1)), exponents_(splat_bits(0)) {}

  HWY_INLINE void add(hn::Mask<Floats> counted, FloatVector terms) {
    const WordVector product = hn::BitCast(Words(), hn::IfThenElse(counted, hn::Mul(mantissas_, terms), mantissas_));
    exponents_ = hn::Add(exponents_, hn::Sub(hn::ShiftRight<23>(product), splat_bits(127)));
    mantissas_ = hn::BitCast(Floats(), hn::Or(hn::And(product, splat_bits(0x007fffff)), splat_bits(0x3f800000)));
  }

  HWY_INLINE double value() const {
    HWY_ALIGN std::array<float, kLanes> mantissas{};
    HWY_ALIGN std::array<uint32_t, kLanes> exponents{};
    hn::Store(mantissas_, Floats(), mantissas.data());
    hn::Store(exponents_, Words(), exponents.data());
    double sum = 0;
    for (size_t lane = 0; lane < kLanes; ++lane)
      sum += std::log(double{mantissas[lane]}) + exponents[lane] * std::numbers::ln2;
    return sum;
  }

 private:
  FloatVector mantissas_;
  WordVector exponents_;
};

// Turns dot products into steps, and keeps their exact loss. Wrong answers count `negative_weight` times.
class Logistic {
 public:
  HWY_INLINE explicit Logistic(float rate, float negative_weight = 1)
      : rate_(rate), negative_weight_(negative_weight) {}

  // rate x (label - sigmoid(dot)). Bit n of `labels` is lane n's, and only the first `used` lanes count.
  HWY_INLINE FloatVector steps(FloatVector dots, uint32_t labels, size_t used) {
    HWY_ALIGN static constexpr std::array<uint32_t, 16> kLaneBits = {1,   2,   4,    8,    16,   32,   64,    128,
                                                                     256, 512, 1024, 2048, 4096, 8192, 16384, 32768};
    const auto positive =
        hn::RebindMask(Floats(), hn::TestBit(splat_bits(labels), hn::Load(Words(), kLaneBits.data())));
    const FloatVector wrongness = hn::IfThenElse(positive, hn::Neg(dots), dots);
    const FloatVector capped = hn::Min(wrongness, splat(kLargestLogit));
    const FloatVector odds = exponential(hn::Max(capped, splat(-kLargestLogit)));
    const FloatVector total = hn::Add(odds, splat(1));

    const auto counted = hn::FirstN(Floats(), used);
    const FloatVector weight = hn::IfThenElse(positive, splat(1), splat(negative_weight_));
    excess_ = hn::MulAdd(hn::IfThenElseZero(counted, hn::Sub(wrongness, capped)), weight, excess_);
    right_.add(hn::And(positive, counted), total);
    wrong_.add(hn::AndNot(positive, counted), total);
    return hn::Div(hn::Mul(odds, hn::IfThenElse(positive, splat(rate_), splat(-rate_ * negative_weight_))), total);
  }

  HWY_INLINE double loss() const {
    return right_.value() + negative_weight_ * wrong_.value() + hn::GetLane(hn::SumOfLanes(Floats(), excess_));
  }

 private:
  static constexpr float kLargestLogit = 30;

  LogSum right_;
  LogSum wrong_;
  // Loss beyond the cap. It also carries any NaN or infinity, which the cap would hide.
  FloatVector excess_ = splat(0);
  float rate_;
  float negative_weight_;
};

}  // namespace shardvec::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
