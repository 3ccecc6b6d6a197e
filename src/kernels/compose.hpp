// The two sweeps of a word that is made of several rows. All rows are `stride` floats, aligned to a cache line.
#pragma once

#include "kernels/update.hpp"

namespace shardvec {

// Writes the weighted sum of the first rows, one for each weight, to `sum`. It fetches the rows that follow them.
void compose_rows(std::span<const Row> rows, std::span<const float> weights, size_t stride, float* sum);
// Adds `trained` less `untrained` to each of the rows, and leaves that change in `trained`.
void spread_over_rows(std::span<const Row> rows, size_t stride, float* trained, const float* untrained);

}  // namespace shardvec
