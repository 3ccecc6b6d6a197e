// An example is trained as tiles, one after another. Within a tile every gradient comes from the rows as they were.
// The cut is the same for every kernel, so that they differ only by rounding.
#pragma once

#include <algorithm>
#include <array>

#include "shardvec/kernels/update.hpp"

namespace shardvec {

inline constexpr size_t kTileInputs = 10;
inline constexpr size_t kTileOutputs = 6;

struct TileInputs {
  std::array<Row, kTileInputs> rows;
  size_t count;
};

struct TileOutputs {
  const Row* rows;
  size_t count;
  uint32_t labels;
};

// The next of the fewest near-equal parts: a full tile and a sliver would waste more than two halves.
template <size_t kLargest>
[[gnu::always_inline]] inline size_t next_part(size_t left) {
  if (left <= kLargest) return left;
  return left < 2 * kLargest ? (left + 1) / 2 : kLargest;
}

[[gnu::always_inline]] inline size_t input_count(const Example& example) {
  const bool holds_centre = example.centre >= example.first_input && example.centre < example.last_input;
  return example.last_input - example.first_input - (holds_centre ? 1 : 0);
}

class InputTiles {
 public:
  InputTiles(const Batch& batch, const Example& example)
      : inputs_(batch.inputs),
        next_(example.first_input),
        skip_from_(example.centre < example.first_input ? SIZE_MAX : example.centre),
        left_(input_count(example)) {}

  [[gnu::always_inline]] bool next(TileInputs& tile) {
    if (left_ == 0) return false;
    tile.count = next_part<kTileInputs>(left_);
    // Filling every slot costs less than mispredicting how many are needed.
    for (size_t slot = 0; slot < kTileInputs; ++slot) {
      const size_t position = next_ + slot;
      tile.rows[slot] = inputs_[std::min(position + (position >= skip_from_ ? 1 : 0), inputs_.size() - 1)];
    }
    next_ += tile.count;
    left_ -= tile.count;
    return true;
  }

 private:
  std::span<const Row> inputs_;
  size_t next_;
  size_t skip_from_;
  size_t left_;
};

class OutputTiles {
 public:
  OutputTiles(const Batch& batch, const Example& example)
      : next_(&batch.outputs[example.first_output]), left_(example.output_count), labels_(example.labels) {}

  [[gnu::always_inline]] bool next(TileOutputs& tile) {
    if (left_ == 0) return false;
    const size_t count = next_part<kTileOutputs>(left_);
    tile = {next_, count, static_cast<uint32_t>(labels_ & ((1U << count) - 1))};
    next_ += count;
    left_ -= count;
    labels_ >>= count;
    return true;
  }

 private:
  const Row* next_;
  size_t left_;
  uint64_t labels_;
};

}  // namespace shardvec
