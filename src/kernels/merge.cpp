#include "kernels/merge.hpp"

#include "targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "merge.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace shardvec::HWY_NAMESPACE {

// One sweep folds a copy's change into the total, and measures the next one's against it.
void merge_row(float* base, std::span<const float* const> copies, size_t stride, float* total) {
  const Floats tag;
  FloatVector kept = splat(0);
  const auto folded = [&](size_t index, size_t at, FloatVector start) HWY_ATTR {
    const FloatVector change = hn::Sub(hn::Load(tag, copies[index] + at), start);
    return index == 0 ? change : hn::MulAdd(hn::Load(tag, total + at), kept, change);
  };
  const size_t last = copies.size() - 1;
  for (size_t index = 0; index < last; ++index) {
    const float* const next = copies[index + 1];
    const float* const later = copies[std::min(index + 2, last)];
    FloatVector overlaps = splat(0);
    FloatVector squares = splat(0);
    for (size_t at = 0; at < stride; at += kLanes) {
      __builtin_prefetch(later + at);
      const FloatVector start = hn::Load(tag, base + at);
      const FloatVector so_far = folded(index, at, start);
      hn::Store(so_far, tag, total + at);
      overlaps = hn::MulAdd(hn::Sub(hn::Load(tag, next + at), start), so_far, overlaps);
      squares = hn::MulAdd(so_far, so_far, squares);
    }
    const float square = hn::GetLane(hn::SumOfLanes(tag, squares));
    // A total this small has no direction to speak of.
    kept = splat(square > 1e-30F ? 1 - hn::GetLane(hn::SumOfLanes(tag, overlaps)) / square : 1);
  }
  for (size_t at = 0; at < stride; at += kLanes) {
    const FloatVector start = hn::Load(tag, base + at);
    hn::Store(hn::Add(start, folded(last, at, start)), tag, base + at);
  }
}

void merge_row_evenly(float* base, std::span<const float* const> copies, size_t stride, float* total) {
  // Copies that agree have each gone only part of the way. Below 2, going further than one of them cannot diverge.
  constexpr float kReach = 1.5F;
  FloatVector apart = splat(0);
  FloatVector together = splat(0);
  for (size_t at = 0; at < stride; at += kLanes) {
    const FloatVector start = load(base + at);
    FloatVector sum = splat(0);
    FloatVector squares = splat(0);
    for (const float* copy : copies) {
      const FloatVector change = hn::Sub(load(copy + at), start);
      sum = hn::Add(sum, change);
      squares = hn::MulAdd(change, change, squares);
    }
    store(sum, total + at);
    apart = hn::Add(apart, squares);
    together = hn::MulAdd(sum, sum, together);
  }
  const float of_changes = kReach * hn::GetLane(hn::SumOfLanes(Floats(), apart));
  const float of_sum = hn::GetLane(hn::SumOfLanes(Floats(), together));
  const FloatVector share = splat(of_sum > of_changes ? of_changes / of_sum : 1);
  for (size_t at = 0; at < stride; at += kLanes) store(hn::MulAdd(load(total + at), share, load(base + at)), base + at);
}

}  // namespace shardvec::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace shardvec {

HWY_EXPORT(merge_row);
HWY_EXPORT(merge_row_evenly);

void merge_evenly(float* base, std::span<const float* const> copies, size_t stride, float* scratch) {
  HWY_DYNAMIC_DISPATCH(merge_row_evenly)(base, copies, stride, scratch);
}

void merge_copies(float* base, std::span<const float* const> copies, size_t stride, float* scratch) {
  if (!copies.empty()) HWY_DYNAMIC_DISPATCH(merge_row)(base, copies, stride, scratch);
}

}  // namespace shardvec
#endif
