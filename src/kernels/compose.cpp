#include "kernels/compose.hpp"

#include "processor.hpp"
#include "targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "compose.cpp"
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

}  // namespace shardvec
#endif
