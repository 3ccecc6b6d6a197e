#include "train/private_rows.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

namespace shardvec {

PrivateRows::PrivateRows(const Table& shared, size_t most_rows)
    : shared_(shared),
      claimed_(divide_up(shared.rows(), kGroupRows)),
      copied_(claimed_.size()),
      first_slot_(claimed_.size()),
      copies_(std::min(most_rows, shared.rows()), shared.dim()) {}

void PrivateRows::claim(std::span<const uint32_t> rows) {
  std::ranges::fill(claimed_, 0U);
  for (const uint32_t row : rows) claimed_[row / kGroupRows] |= uint64_t{1} << row % kGroupRows;
}

void PrivateRows::copy_contested(const RowSet& contested) {
  rows_.clear();
  for (size_t group = 0; group < copied_.size(); ++group) {
    copied_[group] = claimed_[group] & contested[group];
    if (copied_[group] == 0) continue;
    first_slot_[group] = static_cast<uint32_t>(rows_.size());
    for (uint64_t left = copied_[group]; left != 0; left &= left - 1)
      rows_.push_back(static_cast<uint32_t>(group * kGroupRows + std::countr_zero(left)));
  }
  for (size_t slot = 0; slot < rows_.size(); ++slot) {
    if (slot + kRowLead < rows_.size()) shared_.prefetch(rows_[slot + kRowLead]);
    std::memcpy(copies_.row(slot), shared_.row(rows_[slot]), shared_.row_bytes());
  }
}

}  // namespace shardvec
