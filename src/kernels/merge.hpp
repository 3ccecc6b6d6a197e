// The rule that joins copies of a row which were trained apart.
#pragma once

#include <cstddef>
#include <span>

namespace shardvec {

// Goes through the copies' changes d in order, keeping a total s = (1 - overlap d.s / s.s) s + d, and adds s to `base`.
// With an overlap of 1, changes that agree count once, and orthogonal ones add up: a plain sum diverges, and a mean
// barely learns. All are aligned fp32 rows of `stride` values, and `scratch` is one more.
void merge_copies(float* base, std::span<const float* const> copies, size_t stride, float* scratch, float overlap = 1);

}  // namespace shardvec
