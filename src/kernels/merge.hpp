// The rule that joins copies of a row which were trained apart.
#pragma once

#include <cstddef>
#include <span>

namespace shardvec {

// Goes through the copies' changes d in order, keeping a total s = (1 - d.s / s.s) s + d, and adds s to `base`.
// Changes that agree count once, and orthogonal ones add up: a plain sum diverges, and a mean barely learns.
// All are aligned fp32 rows of `stride` values, and `scratch` is one more.
void merge_copies(float* base, std::span<const float* const> copies, size_t stride, float* scratch);

// Moves a copy from one base to another, keeping its change. An unchanged copy becomes the new base exactly.
void rebase(float* copy, const float* old_base, const float* new_base, size_t stride);

}  // namespace shardvec
