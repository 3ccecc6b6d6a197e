#include "kernels/instruction_set.hpp"

#include "targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "peak.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace shardvec::HWY_NAMESPACE {

double multiply_adds(uint64_t rounds) {
  // Enough independent chains to hide the latency on every unit.
  constexpr size_t kChains = HWY_ARCH_ARM ? 24 : 12;
  // Volatile at both ends, so that the compiler can neither fold the work nor drop it.
  volatile float opaque = 0.5F;
  const FloatVector factor = splat(opaque);
  FloatVector chains[kChains];
  for (FloatVector& chain : chains) chain = hn::Iota(Floats(), static_cast<float>(opaque));
  for (uint64_t round = 0; round < rounds; ++round) {
#pragma GCC unroll 24
    for (size_t chain = 0; chain < kChains; ++chain) chains[chain] = hn::MulAdd(chains[chain], factor, factor);
  }
  for (const FloatVector& chain : chains) opaque = hn::GetLane(hn::SumOfLanes(Floats(), chain));
  return 2.0 * kChains * kLanes * static_cast<double>(rounds);
}

}  // namespace shardvec::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace shardvec {

HWY_EXPORT(multiply_adds);

double run_multiply_adds(uint64_t rounds) { return HWY_DYNAMIC_DISPATCH(multiply_adds)(rounds); }

}  // namespace shardvec
#endif
