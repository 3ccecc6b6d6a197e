#include "train/hot_rows.hpp"

#include <algorithm>
#include <cstring>

#include "kernels/merge.hpp"

namespace shardvec {

// Copies are as stale as all threads' batches between two flushes together, so fewer threads may hold theirs longer.
// The longer they are held, the rarer a row that is used often enough to repay its copy.
HotRowPolicy hot_row_policy(const RunSettings& run, const Pack& pack) {
  constexpr uint32_t kStaleBatches = 40;
  constexpr uint32_t kRowsForBatch = 64;
  constexpr uint64_t kTokensInBatch = 3500;
  constexpr uint32_t kCrowd = 8;
  const uint32_t batches = std::max(1U, kStaleBatches / run.threads);
  const auto held =
      static_cast<uint32_t>(std::min<uint64_t>(batches, pack.totals().tokens / pack.blocks().size() / kTokensInBatch));
  const bool pays = run.threads >= kCrowd || (run.threads > 1 && held >= 4);
  return {run.hot_rows.value_or(pays ? std::clamp(kRowsForBatch * held, kFewestHotRows, kMostHotRows) : 0), batches};
}

HotRows::HotRows(const Table& shared, size_t count)
    : shared_(shared),
      copies_(std::min(count, shared.rows()), shared.dim()),
      originals_(copies_.rows(), shared.dim()),
      scratch_(1, shared.dim()) {
  // Both tables start as zeros, so this finds nothing trained.
  flush();
}

void HotRows::bind(std::span<const uint32_t> numbers, Row* rows) const {
  const size_t count = copies_.rows();
  const size_t stride = shared_.stride();
  // Whether a row is hot is a coin toss, so it picks from an array rather than by a branch.
  const std::array<Row, 2> first_rows = {shared_.row(0), copies_.row(0)};
  for (const uint32_t number : numbers) *rows++ = first_rows[number < count ? 1 : 0] + number * stride;
}

// Every thread pushes a hot row the same way from the same stale start, so adding their changes up would overshoot.
// The shared row is merged as one more copy instead.
void HotRows::flush() {
  const size_t bytes = shared_.row_bytes();
  for (size_t row = 0; row < copies_.rows(); ++row) {
    float* const original = originals_.row(row);
    if (std::memcmp(copies_.row(row), original, bytes) == 0) {
      std::memcpy(original, shared_.row(row), bytes);
    } else {
      const std::array<const float*, 2> versions = {shared_.row(row), copies_.row(row)};
      merge_copies(original, versions, shared_.stride(), scratch_.data());
      std::memcpy(shared_.row(row), original, bytes);
    }
    std::memcpy(copies_.row(row), original, bytes);
  }
}

}  // namespace shardvec
