// The order of work. A run is a row of positions, each one block in one epoch. The block, its random streams and its
// learning rate all follow from the position, so the whole state of a run is how many positions are done.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>

#include "core/random.hpp"
#include "model/settings.hpp"

namespace shardvec {

class Schedule {
 public:
  Schedule(const ModelSettings& settings, uint64_t blocks, uint64_t most_positions = UINT64_MAX)
      : settings_(settings), blocks_(blocks), positions_(std::min(blocks * settings.epochs, most_positions)) {}

  uint64_t positions() const { return positions_; }
  uint32_t epoch_at(uint64_t position) const { return static_cast<uint32_t>(position / blocks_); }

  // Each epoch visits every block once, in its own order.
  // A Feistel network is a permutation that needs no table. It shuffles a power of four, so repeat it until the
  // result is a block.
  uint64_t block_at(uint64_t position) const {
    constexpr int kRounds = 6;
    const auto half_bits = static_cast<unsigned>(std::bit_width(blocks_) + 1) / 2;
    const uint64_t mask = (uint64_t{1} << half_bits) - 1;
    uint64_t block = position % blocks_;
    do {
      Random keys(settings_.seed, Purpose::order, epoch_at(position));
      uint64_t left = block >> half_bits;
      uint64_t right = block & mask;
      for (int round = 0; round < kRounds; ++round)
        left = std::exchange(right, left ^ (mix_bits(right ^ keys.next()) & mask));
      block = left << half_bits | right;
    } while (block >= blocks_);
    return block;
  }

  // `progress` runs from 0 to 1 over all epochs.
  // The default floor is word2vec.c's, which the line meets just before the end. A given one is where the line ends.
  float rate_at(double progress) const {
    const double end = settings_.min_alpha.value_or(0);
    return static_cast<float>(std::max(settings_.lowest_rate(), std::lerp(settings_.start_rate(), end, progress)));
  }

 private:
  const ModelSettings& settings_;
  uint64_t blocks_;
  uint64_t positions_;
};

}  // namespace shardvec
