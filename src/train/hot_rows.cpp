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
      copies_(std::min(count, shared.rows()), shared.dim()),
      originals_(copies_.rows(), shared.dim()),
      is_held_(copies_.rows() + 1),
      scratch_(1, shared.dim()) {
  is_held_.back() = 1;
  held_.reserve(copies_.rows());
}

void HotRows::bind(std::span<const uint32_t> numbers, Row* rows) {
  const auto count = static_cast<uint32_t>(copies_.rows());
  const size_t stride = shared_.stride();
  const size_t bytes = shared_.row_bytes();
  // Whether a row is hot is a coin toss, so it picks from an array rather than by a branch.
  const std::array<Row, 2> first_rows = {shared_.row(0), copies_.row(0)};
  const size_t already_held = held_.size();
  for (const uint32_t number : numbers) {
    *rows++ = first_rows[number < count ? 1 : 0] + number * stride;
    if (is_held_[std::min(number, count)] != 0) continue;
    is_held_[number] = 1;
    held_.push_back(number);
  }
  for (size_t at = already_held; at < held_.size(); ++at) {
    prefetch_after(at);
    std::memcpy(originals_.row(held_[at]), shared_.row(held_[at]), bytes);
    std::memcpy(copies_.row(held_[at]), originals_.row(held_[at]), bytes);
  }
}

void HotRows::prefetch_after(size_t at) const {
  constexpr size_t kLead = 2;
  if (at + kLead >= held_.size()) return;
  for (const Table* table : {&shared_, &originals_, &copies_}) table->prefetch(held_[at + kLead]);
}

// Every thread pushes a hot row the same way from the same stale start, so adding their changes up would overshoot.
// The shared row is merged as one more copy instead.
void HotRows::flush() {
  for (size_t at = 0; at < held_.size(); ++at) {
    prefetch_after(at);
    const uint32_t row = held_[at];
    const std::array<const float*, 2> versions = {shared_.row(row), copies_.row(row)};
    merge_copies(originals_.row(row), versions, shared_.stride(), scratch_.data());
    std::memcpy(shared_.row(row), originals_.row(row), shared_.row_bytes());
    is_held_[row] = 0;
  }
  held_.clear();
}

}  // namespace shardvec
