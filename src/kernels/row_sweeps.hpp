// Sweeps over whole rows, which compose, merge and encode them. A row is `stride` floats, aligned to a cache line.
#pragma once

#include "kernels/update.hpp"

namespace shardvec {

// The two sweeps of a word that is made of several rows.
// Writes the weighted sum of the first rows, one for each weight, to `sum`. It fetches the rows that follow them.
void compose_rows(std::span<const Row> rows, std::span<const float> weights, size_t stride, float* sum);
// Adds `trained` less `untrained` to each of the rows, and leaves that change in `trained`.
void spread_over_rows(std::span<const Row> rows, size_t stride, float* trained, const float* untrained);

// The next two join copies of a row that were trained apart, from the `base` that they all started at. Changes that
// agree count once, and orthogonal ones add up: a plain sum diverges, and a mean barely learns. `scratch` is one row.
// As if they had been trained in turn: for each copy's change d, the total becomes s = (1 - d.s / s.s) s + d.
void merge_copies(float* base, std::span<const float* const> copies, size_t stride, float* scratch);

// The sum s of the changes, times 1.5 sum(d.d) / s.s if that is below 1. Over the long stretches that replicas train
// apart, the rule above forgets too much of the first copies, and leaves frequent rows a tenth too short.
void merge_evenly(float* base, std::span<const float* const> copies, size_t stride, float* scratch);

// Rows as they travel between ranks: a float's scale, then `stride` small integers. They need no alignment.
enum class Width : size_t { narrow = 1, wide = 2 };  // bytes a value

constexpr size_t wire_bytes(Width width, size_t stride) { return sizeof(float) + static_cast<size_t>(width) * stride; }

// Each value is rounded to a whole multiple of the largest over 32,767.
void encode_wide(const float* row, size_t stride, char* out);
void decode_wide(const char* in, size_t stride, float* row);

// The way from one row to another, likewise in 127ths.
void encode_change(const float* from, const float* to, size_t stride, char* out);
void add_change(const char* in, size_t stride, float* row);

}  // namespace shardvec
