// Joins copies of a row that were trained apart, from the `base` that they all started at. Changes that agree count
// once, and orthogonal ones add up: a plain sum diverges, and a mean barely learns.
// All are aligned fp32 rows of `stride` values, and `scratch` is one more.
#pragma once

#include <cstddef>
#include <span>

namespace shardvec {

// As if they had been trained in turn: for each copy's change d, the total becomes s = (1 - d.s / s.s) s + d.
void merge_copies(float* base, std::span<const float* const> copies, size_t stride, float* scratch);

// The sum s of the changes, times 1.5 sum(d.d) / s.s if that is below 1. Over the long stretches that replicas train
// apart, the rule above forgets too much of the first copies, and leaves frequent rows a tenth too short.
void merge_evenly(float* base, std::span<const float* const> copies, size_t stride, float* scratch);

}  // namespace shardvec
