#include "train/private_rows.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <functional>

namespace shardvec {

PrivateRows::PrivateRows(const Table& shared, size_t most_rows, size_t held_groups)
    : shared_(shared),
      held_groups_(std::min<size_t>(held_groups, divide_up(shared.rows(), kGroupRows))),
      claimed_(divide_up(shared.rows(), kGroupRows)),
      copied_(claimed_.size()),
      first_slot_(claimed_.size()),
      copies_(held_groups_ * kGroupRows + std::min(most_rows, shared.rows()), shared.dim()) {
  for (size_t group = 0; group < held_groups_; ++group) first_slot_[group] = static_cast<uint32_t>(group * kGroupRows);
}

void PrivateRows::claim(std::span<const uint32_t> rows) {
  std::ranges::fill(claimed_, 0U);
  for (const uint32_t row : rows) claimed_[row / kGroupRows] |= uint64_t{1} << row % kGroupRows;
}

void PrivateRows::copy_contested(const RowSet& contested, bool held_were_merged) {
  const auto for_each_row = [](size_t group, uint64_t members, auto visit) {
    for (; members != 0; members &= members - 1)
      visit(static_cast<uint32_t>(group * kGroupRows + std::countr_zero(members)));
  };
  moves_.clear();
  for (size_t group = 0; group < held_groups_; ++group) {
    const uint64_t held = held_were_merged ? 0 : copied_[group];
    for_each_row(group, claimed_[group] & ~held, [&](uint32_t row) { moves_.emplace_back(row, row); });
    copied_[group] = held | claimed_[group];
  }
  const auto first = static_cast<ptrdiff_t>(held_groups_);
  std::transform(claimed_.begin() + first, claimed_.end(), contested.begin() + first, copied_.begin() + first,
                 std::bit_and());
  auto next_slot = static_cast<uint32_t>(held_groups_ * kGroupRows);
  for (auto at = copied_.begin() + first; (at = std::find_if(at, copied_.end(), std::identity())) != copied_.end();
       ++at) {
    const auto group = static_cast<size_t>(at - copied_.begin());
    first_slot_[group] = next_slot;
    for_each_row(group, *at, [&](uint32_t row) { moves_.emplace_back(row, next_slot++); });
  }
  for (size_t at = 0; at < moves_.size(); ++at) {
    if (const size_t later = at + kRowLead; later < moves_.size())
      prefetch_rows(shared_.stride(), shared_.row(moves_[later].first), copies_.row(moves_[later].second));
    std::memcpy(copies_.row(moves_[at].second), shared_.row(moves_[at].first), shared_.row_bytes());
  }
}

}  // namespace shardvec
