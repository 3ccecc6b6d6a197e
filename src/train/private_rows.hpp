// The rows of one table that a deterministic worker shares with others in a round, and its copies of them.
#pragma once

#include <algorithm>
#include <bit>
#include <cstring>
#include <functional>

#include "kernels/update.hpp"
#include "model/model.hpp"

namespace shardvec {

// A set of rows, 64 to a group.
using RowSet = std::vector<uint64_t>;
inline constexpr size_t kGroupRows = 64;
// Rows are fetched this far ahead of the one being copied or merged.
inline constexpr size_t kRowLead = 4;

class PrivateRows {
 public:
  PrivateRows(const Table& shared, size_t most_rows, size_t held_groups)
      : shared_(shared),
        held_groups_(std::min<size_t>(held_groups, divide_up(shared.rows(), kGroupRows))),
        claimed_(divide_up(shared.rows(), kGroupRows)),
        copied_(claimed_.size()),
        first_slot_(claimed_.size()),
        copies_(held_groups_ * kGroupRows + std::min(most_rows, shared.rows()), shared.dim()) {
    for (size_t group = 0; group < held_groups_; ++group)
      first_slot_[group] = static_cast<uint32_t>(group * kGroupRows);
  }

  // For the next round. This round's copies stay as they are.
  void claim(std::span<const uint32_t> rows) {
    std::ranges::fill(claimed_, 0U);
    for (const uint32_t row : rows) claimed_[row / kGroupRows] |= uint64_t{1} << row % kGroupRows;
  }

  const RowSet& claimed() const { return claimed_; }

  // Begins the round that was claimed. Rows of the held groups are always copied, and kept until they are merged.
  void copy_contested(const RowSet& contested, bool held_were_merged) {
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

  uint64_t copied(size_t group) const { return copied_[group]; }

  // The copy if there is one, and else the shared row.
  Row locate(size_t row) const {
    const uint64_t members = copied_[row / kGroupRows];
    const uint64_t bit = uint64_t{1} << row % kGroupRows;
    // Whether a row is copied is a coin toss, so it picks from an array rather than by a branch.
    const uint64_t slots = members | (row / kGroupRows < held_groups_ ? ~uint64_t{0} : 0);
    const std::array<Row, 2> places = {shared_.row(row),
                                       copies_.row(first_slot_[row / kGroupRows] + count_bits(slots & (bit - 1)))};
    return places[(members & bit) != 0 ? 1 : 0];
  }

 private:
  // std::popcount is a library call where the instruction is not known to exist.
  static constexpr size_t count_bits(uint64_t bits) {
    bits -= bits >> 1 & 0x5555555555555555;
    bits = (bits & 0x3333333333333333) + (bits >> 2 & 0x3333333333333333);
    return ((bits + (bits >> 4)) & 0x0f0f0f0f0f0f0f0f) * 0x0101010101010101 >> 56;
  }

  const Table& shared_;
  size_t held_groups_;
  RowSet claimed_;
  RowSet copied_;
  std::vector<uint32_t> first_slot_;
  // Rows to copy, and their slots.
  std::vector<std::pair<uint32_t, uint32_t>> moves_;
  Table copies_;
};

}  // namespace shardvec
