#include "shardvec/kernels/merge.hpp"

#include "targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "merge.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace shardvec::HWY_NAMESPACE {

void merge_row(float* base, std::span<const float* const> copies, size_t stride, float* total) {
  const Floats tag;
  for (size_t at = 0; at < stride; at += kLanes) {
    hn::Store(hn::Sub(hn::Load(tag, copies[0] + at), hn::Load(tag, base + at)), tag, total + at);
  }
  for (const float* copy : copies.subspan(1)) {
    FloatVector overlaps = splat(0);
    FloatVector squares = splat(0);
    for (size_t at = 0; at < stride; at += kLanes) {
      const FloatVector so_far = hn::Load(tag, total + at);
      overlaps = hn::MulAdd(hn::Sub(hn::Load(tag, copy + at), hn::Load(tag, base + at)), so_far, overlaps);
      squares = hn::MulAdd(so_far, so_far, squares);
    }
    const float square = hn::GetLane(hn::SumOfLanes(tag, squares));
    // A total this small has no direction to speak of.
    const FloatVector kept = splat(square > 1e-30F ? 1 - hn::GetLane(hn::SumOfLanes(tag, overlaps)) / square : 1);
    for (size_t at = 0; at < stride; at += kLanes) {
      const FloatVector change = hn::Sub(hn::Load(tag, copy + at), hn::Load(tag, base + at));
      hn::Store(hn::MulAdd(hn::Load(tag, total + at), kept, change), tag, total + at);
    }
  }
  for (size_t at = 0; at < stride; at += kLanes) {
    hn::Store(hn::Add(hn::Load(tag, base + at), hn::Load(tag, total + at)), tag, base + at);
  }
}

}  // namespace shardvec::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace shardvec {

HWY_EXPORT(merge_row);

void merge_copies(float* base, std::span<const float* const> copies, size_t stride, float* scratch) {
  if (!copies.empty()) HWY_DYNAMIC_DISPATCH(merge_row)(base, copies, stride, scratch);
}

}  // namespace shardvec
#endif
