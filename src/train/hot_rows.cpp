#include "shardvec/train/hot_rows.hpp"

#include <algorithm>
#include <cstring>

#include "shardvec/kernels/merge.hpp"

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
      copies_(std::min(count, shared.rows()), shared.dim(), shared.precision()),
      originals_(copies_.rows(), shared.dim(), shared.precision()),
      is_held_(copies_.rows()),
      scratch_(4, shared.dim()) {
  held_.reserve(copies_.rows());
}

void HotRows::take(uint32_t row) {
  is_held_[row] = 1;
  held_.push_back(row);
  std::memcpy(originals_.row(row), shared_.row(row), shared_.row_bytes());
  std::memcpy(copies_.row(row), originals_.row(row), shared_.row_bytes());
}

// Every thread pushes a hot row the same way from the same stale start, so adding their changes up would overshoot.
// The shared row is merged as one more copy instead.
void HotRows::flush(Random& random) {
  const auto as_floats = [&](const Table& table, uint32_t row, size_t spare) {
    if (table.precision() == Precision::fp32) return table.floats(row);
    table.get(row, scratch_.row(spare));
    return scratch_.row(spare).data();
  };
  constexpr size_t kLead = 2;
  for (size_t at = 0; at < held_.size(); ++at) {
    if (at + kLead < held_.size()) {
      shared_.prefetch(held_[at + kLead]);
      originals_.prefetch(held_[at + kLead]);
    }
    const uint32_t row = held_[at];
    float* const merged = as_floats(originals_, row, 0);
    const std::array<const float*, 2> versions = {as_floats(shared_, row, 1), as_floats(copies_, row, 2)};
    merge_copies(merged, versions, scratch_.stride(), scratch_.row(3).data());
    shared_.set(row, {merged, shared_.dim()}, random);
    is_held_[row] = 0;
  }
  held_.clear();
}

}  // namespace shardvec
