// Rows as they travel between ranks: a float's scale, then `stride` small integers. They need no alignment.
#pragma once

#include <cstddef>

namespace shardvec {

enum class Width : size_t { narrow = 1, wide = 2 };  // bytes a value

constexpr size_t wire_bytes(Width width, size_t stride) { return sizeof(float) + static_cast<size_t>(width) * stride; }

// Each value is rounded to a whole multiple of the largest over 32,767.
void encode_wide(const float* row, size_t stride, char* out);
void decode_wide(const char* in, size_t stride, float* row);

// The way from one row to another, likewise in 127ths.
void encode_change(const float* from, const float* to, size_t stride, char* out);
void add_change(const char* in, size_t stride, float* row);

}  // namespace shardvec
