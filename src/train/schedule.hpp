// The order of work. A run is a row of positions, each one block in one epoch. The block, its random streams and its
// learning rate all follow from the position, so the whole state of a run is how many positions are done.
#pragma once

#include <algorithm>
#include <cstdint>

#include "model/settings.hpp"

namespace shardvec {

class Schedule {
 public:
  Schedule(const ModelSettings& settings, uint64_t blocks, uint64_t most_positions = UINT64_MAX)
      : settings_(settings), blocks_(blocks), positions_(std::min(blocks * settings.epochs, most_positions)) {}

  uint64_t positions() const { return positions_; }
  uint32_t epoch_at(uint64_t position) const { return static_cast<uint32_t>(position / blocks_); }
  // Each epoch visits every block once, in its own order.
  uint64_t block_at(uint64_t position) const;
  // `progress` runs from 0 to 1 over all epochs.
  float rate_at(double progress) const;

 private:
  const ModelSettings& settings_;
  uint64_t blocks_;
  uint64_t positions_;
};

}  // namespace shardvec
