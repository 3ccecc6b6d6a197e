#include "train/hot_rows.hpp"

#include <cstring>

#include "core/random.hpp"
#include "kernels/merge.hpp"

namespace shardvec {

HotRows::HotRows(const HotTable& hot, unsigned thread)
    : hot_(hot),
      thread_(thread),
      copies_(hot.rows(), hot.table_.dim()),
      originals_(copies_.rows(), copies_.dim()),
      scratch_(1, copies_.dim()) {
  // Both tables start as zeros, so this finds nothing trained.
  flush();
}

void HotRows::bind(std::span<const uint32_t> numbers, Row* rows) const {
  const size_t count = copies_.rows();
  const size_t stride = copies_.stride();
  // Whether a row is hot is a coin toss, so it picks from an array rather than by a branch.
  const std::array<Row, 2> first_rows = {hot_.table_.row(0), copies_.row(0)};
  for (const uint32_t number : numbers) *rows++ = first_rows[number < count ? 1 : 0] + number * stride;
}

// Each thread starts at a row of its own, or they would queue behind one another for every lock.
void HotRows::flush(uint32_t batches) {
  uint32_t begin = 0;
  for (const HotTier& tier : hot_.tiers_) {
    if (batches % tier.batches == 0) {
      const uint32_t first = begin + Random(thread_).below(tier.end - begin);
      for (uint32_t row = first; row < tier.end; ++row) flush_row(row);
      for (uint32_t row = begin; row < first; ++row) flush_row(row);
    }
    begin = tier.end;
  }
}

// Every thread pushes a hot row the same way from the same stale start, so adding their changes up would overshoot.
// The shared row is merged as one more copy instead.
void HotRows::flush_row(size_t row) {
  const size_t bytes = copies_.row_bytes();
  float* const original = originals_.row(row);
  float* const shared = hot_.table_.row(row);
  // Before the lock, which would hold the loads back.
  prefetch_rows(copies_.stride(), shared);
  const bool trained = std::memcmp(copies_.row(row), original, bytes) != 0;
  {
    const std::lock_guard<std::mutex> lock(hot_.locks_[row]);
    if (trained) {
      const std::array<const float*, 2> versions = {shared, copies_.row(row)};
      merge_copies(original, versions, copies_.stride(), scratch_.data());
      std::memcpy(shared, original, bytes);
    } else {
      std::memcpy(original, shared, bytes);
    }
  }
  std::memcpy(copies_.row(row), original, bytes);
}

}  // namespace shardvec
