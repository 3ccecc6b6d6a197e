#include "kernels/row_sweeps.hpp"

#include <cstring>
#include <limits>

#include "processor.hpp"
#include "targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "row_sweeps.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace shardvec::HWY_NAMESPACE {

// Rows go in groups, which spares most loads and stores of the sum.
constexpr size_t kGroup = 4;
constexpr size_t kRowLead = 8;

void compose_groups(std::span<const Row> rows, std::span<const float> weights, size_t stride, float* sum) {
  for (size_t first = 0; first < weights.size(); first += kGroup) {
    std::array<Row, kGroup> group{};
    std::array<Row, kGroup> upcoming{};
    FloatVector factors[kGroup];
    for (size_t i = 0; i < kGroup; ++i) {
      group[i] = rows[std::min(first + i, weights.size() - 1)];
      factors[i] = splat(first + i < weights.size() ? weights[first + i] : 0);
      upcoming[i] = rows[std::min(std::min(first + i, weights.size() - 1) + kRowLead, rows.size() - 1)];
    }
    for (size_t at = 0; at < stride; at += kLanes) {
      FloatVector total = first == 0 ? splat(0) : load(sum + at);
      SHARDVEC_UNROLLED
      for (size_t i = 0; i < kGroup; ++i) {
        if (at % kLineFloats == 0) prefetch(upcoming[i] + at);
        total = hn::MulAdd(factors[i], load(group[i] + at), total);
      }
      store(total, sum + at);
    }
  }
}

void spread_groups(std::span<const Row> rows, size_t stride, float* trained, const float* untrained) {
  for (size_t at = 0; at < stride; at += kLanes) store(hn::Sub(load(trained + at), load(untrained + at)), trained + at);
  for (size_t index = 0; index < rows.size(); ++index) {
    const Row row = rows[index];
    const Row next = rows[std::min(index + 1, rows.size() - 1)];
    for (size_t at = 0; at < stride; at += kLanes) {
      if (at % kLineFloats == 0) prefetch_to_write(next + at);
      store(hn::Add(load(trained + at), load(row + at)), row + at);
    }
  }
}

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

template <class Integer, class Values>
HWY_INLINE void encode(Values values, size_t stride, char* out) {
  const hn::Rebind<Integer, Floats> integers;
  // The floor keeps the scale and its inverse normal numbers.
  FloatVector largest = splat(1e-30F);
  for (size_t at = 0; at < stride; at += kLanes) largest = hn::Max(largest, hn::Abs(values(at)));
  const float scale = hn::GetLane(hn::MaxOfLanes(Floats(), largest)) / std::numeric_limits<Integer>::max();
  std::memcpy(out, &scale, sizeof scale);
  auto* const codes = reinterpret_cast<Integer*>(out + sizeof scale);
  const FloatVector inverse = splat(1 / scale);
  for (size_t at = 0; at < stride; at += kLanes)
    hn::StoreU(hn::DemoteTo(integers, hn::NearestInt(hn::Mul(values(at), inverse))), integers, codes + at);
}

template <class Integer, bool kAdds>
HWY_INLINE void decode(const char* in, size_t stride, float* row) {
  float scale = 0;
  std::memcpy(&scale, in, sizeof scale);
  const auto* const codes = reinterpret_cast<const Integer*>(in + sizeof scale);
  for (size_t at = 0; at < stride; at += kLanes) {
    const auto whole =
        hn::PromoteTo(hn::RebindToSigned<Floats>(), hn::LoadU(hn::Rebind<Integer, Floats>(), codes + at));
    store(hn::MulAdd(hn::ConvertTo(Floats(), whole), splat(scale), kAdds ? load(row + at) : splat(0)), row + at);
  }
}

void encode_wide_row(const float* row, size_t stride, char* out) {
  encode<int16_t>([=](size_t at) HWY_ATTR { return load(row + at); }, stride, out);
}

void encode_row_change(const float* from, const float* to, size_t stride, char* out) {
  encode<int8_t>([=](size_t at) HWY_ATTR { return hn::Sub(load(to + at), load(from + at)); }, stride, out);
}

void decode_wide_row(const char* in, size_t stride, float* row) { decode<int16_t, false>(in, stride, row); }
void add_row_change(const char* in, size_t stride, float* row) { decode<int8_t, true>(in, stride, row); }

}  // namespace shardvec::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace shardvec {

HWY_EXPORT(compose_groups);
HWY_EXPORT(spread_groups);

void compose_rows(std::span<const Row> rows, std::span<const float> weights, size_t stride, float* sum) {
  HWY_DYNAMIC_DISPATCH(compose_groups)(rows, weights, stride, sum);
}

void spread_over_rows(std::span<const Row> rows, size_t stride, float* trained, const float* untrained) {
  HWY_DYNAMIC_DISPATCH(spread_groups)(rows, stride, trained, untrained);
}

HWY_EXPORT(merge_row);
HWY_EXPORT(merge_row_evenly);

void merge_evenly(float* base, std::span<const float* const> copies, size_t stride, float* scratch) {
  HWY_DYNAMIC_DISPATCH(merge_row_evenly)(base, copies, stride, scratch);
}

void merge_copies(float* base, std::span<const float* const> copies, size_t stride, float* scratch) {
  if (!copies.empty()) HWY_DYNAMIC_DISPATCH(merge_row)(base, copies, stride, scratch);
}

HWY_EXPORT(encode_wide_row);
HWY_EXPORT(decode_wide_row);
HWY_EXPORT(encode_row_change);
HWY_EXPORT(add_row_change);

void encode_wide(const float* row, size_t stride, char* out) {
  HWY_DYNAMIC_DISPATCH(encode_wide_row)(row, stride, out);
}
void decode_wide(const char* in, size_t stride, float* row) { HWY_DYNAMIC_DISPATCH(decode_wide_row)(in, stride, row); }
void add_change(const char* in, size_t stride, float* row) { HWY_DYNAMIC_DISPATCH(add_row_change)(in, stride, row); }

void encode_change(const float* from, const float* to, size_t stride, char* out) {
  HWY_DYNAMIC_DISPATCH(encode_row_change)(from, to, stride, out);
}

}  // namespace shardvec
#endif
