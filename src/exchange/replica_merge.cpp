#include "exchange/replica_merge.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "core/parallel.hpp"
#include "kernels/row_sweeps.hpp"

namespace shardvec {
namespace {

constexpr size_t kMaskBits = 64;

uint64_t bit_of(size_t index) { return uint64_t{1} << index % kMaskBits; }
uint64_t* masks_in(char* message) { return reinterpret_cast<uint64_t*>(message); }
const uint64_t* masks_in(const char* message) { return reinterpret_cast<const uint64_t*>(message); }

// Calls visit(bit, a bit that comes a little later) for each one that is set.
template <class Visit>
void for_each_bit(uint64_t mask, Visit visit) {
  for (; mask != 0; mask &= mask - 1) {
    const uint64_t next = mask & (mask - 1);
    const uint64_t later = next & (next - 1);
    visit(std::countr_zero(mask), std::countr_zero(later != 0 ? later : mask));
  }
}

// The longest that a rank can send to another, of one table.
size_t most_message_bytes(uint64_t rows, size_t frequent_rows, size_t stride, unsigned ranks) {
  size_t stretches = divide_up(std::min<uint64_t>(rows, frequent_rows), kMaskBits * ranks);
  for (uint64_t tier = frequent_rows; tier < rows; tier *= 2)
    stretches += divide_up(frequent_rows / 2, kMaskBits * ranks);
  return stretches * (sizeof(uint64_t) + kMaskBits * wire_bytes(Width::wide, stride));
}

}  // namespace

// More ranks exchange more often, and so can afford fewer.
size_t ReplicaMerge::frequent_rows_for(unsigned ranks) {
  return std::clamp(std::bit_floor(32768 / ranks), 1024U, 8192U);
}

uint64_t ReplicaMerge::bytes_needed(uint64_t rows, size_t dim, unsigned ranks) {
  return 2 * divide_up(rows, ranks) * Table::row_bytes_for(dim) + rows / 4 +
         4 * most_message_bytes(rows, frequent_rows_for(ranks), Matrix::stride_for(dim), ranks) * ranks;
}

ReplicaMerge::ReplicaMerge(const Model& model, Transport& transport, unsigned threads, size_t frequent_rows)
    : model_(model),
      transport_(transport),
      self_(transport.rank()),
      ranks_(transport.ranks()),
      threads_(threads),
      frequent_rows_(frequent_rows),
      stride_(model[kInputSide].stride()),
      scratch_(size_t{threads} * (ranks_ + 2), model.dim()) {
  size_t message_bytes = 0;
  for (const Side side : kSides) {
    const Table& table = model[side];
    message_bytes += most_message_bytes(table.rows(), frequent_rows, stride_, ranks_);
    touched_[side] = std::vector<std::atomic<uint64_t>>(divide_up(table.rows(), kMaskBits));
    agreed_[side] = Table(divide_up(table.rows(), ranks_), table.dim());
    parallel_ranges(table.rows(), size_t{2048} * ranks_, threads, [&](size_t begin, size_t end) {
      for (size_t row = begin + self_; row < end; row += ranks_)
        std::copy_n(table.row(row), stride_, agreed_[side].row(row / ranks_));
    });
  }
  transport.reserve(message_bytes);
}

void ReplicaMerge::note_touched(Side side, std::span<const uint32_t> rows) {
  std::atomic<uint64_t>* const touched = touched_[side].data();
  for (const uint32_t row : rows) {
    // Writing only the first time keeps the marks' cache lines shared.
    std::atomic<uint64_t>& marks = touched[row / kMaskBits];
    if ((marks.load(std::memory_order_relaxed) & bit_of(row)) == 0)
      marks.fetch_or(bit_of(row), std::memory_order_relaxed);
  }
}

void ReplicaMerge::advance() {
  if (stage_ == Stage::to_owners) {
    merge_and_reply();
    return;
  }
  if (stage_ == Stage::from_owners) apply_replies();
  choose_due_rows();
  send_offers();
}

void ReplicaMerge::settle() {
  for (size_t begin = 0;; begin += frequent_rows_) {
    if (stage_ == Stage::to_owners) merge_and_reply();
    if (stage_ == Stage::from_owners) apply_replies();
    if (begin >= model_.most_rows()) break;
    for (const Side side : kSides) add_due(side, begin, begin + frequent_rows_);
    send_offers();
  }
  for (const Side side : kSides) {
    for (size_t begin = 0; begin < model_[side].rows(); begin += frequent_rows_)
      share_agreed_rows(side, begin, std::min(begin + frequent_rows_, model_[side].rows()));
  }
}

void ReplicaMerge::add_due(Side side, size_t begin, size_t end) {
  end = std::min(end, model_[side].rows());
  for (; begin < end; begin += kMaskBits * ranks_) {
    due_.push_back(
        {side, static_cast<uint32_t>(begin), static_cast<uint32_t>(std::min(begin + kMaskBits * ranks_, end))});
  }
}

void ReplicaMerge::choose_due_rows() {
  const size_t slice = frequent_rows_ / 2;
  for (const Side side : kSides) {
    add_due(side, 0, frequent_rows_);
    for (size_t tier = frequent_rows_; tier < model_[side].rows(); tier *= 2) {
      const size_t begin = tier + exchanges_ % (tier / slice) * slice;
      add_due(side, begin, begin + slice);
    }
  }
  ++exchanges_;
}

uint32_t ReplicaMerge::row_of(const Stretch& stretch, unsigned owner, size_t bit) const {
  return stretch.begin + (owner + ranks_ - stretch.begin % ranks_) % ranks_ + static_cast<uint32_t>(bit) * ranks_;
}

ReplicaMerge::Offsets ReplicaMerge::offsets_in(const void* masks, Width width) const {
  Offsets offsets = {due_.size() * sizeof(uint64_t)};
  for (const uint64_t mask : std::span(static_cast<const uint64_t*>(masks), due_.size()))
    offsets.push_back(offsets.back() + std::popcount(mask) * wire_bytes(width, stride_));
  return offsets;
}

// An owner merges its own replica's rows in place, and needs only their masks.
void ReplicaMerge::send_offers() {
  own_masks_.resize(due_.size());
  std::vector<uint64_t*> masks(ranks_);
  for (unsigned owner = 0; owner < ranks_; ++owner) {
    masks[owner] = owner == self_ ? own_masks_.data() : masks_in(transport_.outbox(owner));
    std::fill_n(masks[owner], due_.size(), 0U);
  }
  parallel_ranges(due_.size(), kCacheLine / sizeof(uint64_t), threads_, [&](size_t first, size_t last) {
    for (size_t index = first; index < last; ++index) {
      const auto [side, begin, end] = due_[index];
      for (size_t word = begin / kMaskBits; word * kMaskBits < end; ++word) {
        const size_t base = word * kMaskBits;
        const uint64_t due =
            (base < begin ? ~(bit_of(begin) - 1) : ~0ULL) & (end < base + kMaskBits ? bit_of(end) - 1 : ~0ULL);
        for_each_bit(touched_[side][word].fetch_and(~due, std::memory_order_relaxed) & due,
                     [&, begin = begin](size_t bit, size_t) {
                       const auto row = static_cast<uint32_t>(base + bit);
                       masks[row % ranks_][index] |= bit_of((row - begin) / ranks_);
                     });
      }
    }
  });
  std::vector<Offsets> offsets;
  std::vector<size_t> bytes;
  for (const uint64_t* owners : masks) bytes.push_back(offsets.emplace_back(offsets_in(owners, Width::wide)).back());
  parallel_for(due_.size(), threads_, [&](size_t index) {
    const Table& table = model_[due_[index].side];
    for (unsigned owner = 0; owner < ranks_; ++owner) {
      if (owner == self_) continue;
      char* out = transport_.outbox(owner) + offsets[owner][index];
      const float* const first = table.row(row_of(due_[index], owner, 0));
      for_each_bit(masks[owner][index], [&](size_t bit, size_t later) {
        prefetch_rows(stride_, first + later * ranks_ * stride_);
        encode_wide(first + bit * ranks_ * stride_, stride_, out);
        out += wire_bytes(Width::wide, stride_);
      });
    }
  });
  transport_.start(bytes);
  stage_ = Stage::to_owners;
}

void ReplicaMerge::merge_and_reply() {
  transport_.finish();
  reply_masks_ = own_masks_;
  std::vector<Offsets> offers(ranks_);
  for (unsigned rank = 0; rank < ranks_; ++rank) {
    if (rank == self_) continue;
    const uint64_t* const masks = masks_in(transport_.inbox(rank));
    offers[rank] = offsets_in(masks, Width::wide);
    for (size_t index = 0; index < due_.size(); ++index) reply_masks_[index] |= masks[index];
  }
  const Offsets replies = offsets_in(reply_masks_.data(), Width::narrow);
  for (unsigned rank = 0; rank < ranks_; ++rank) {
    if (rank != self_) std::ranges::copy(reply_masks_, masks_in(transport_.outbox(rank)));
  }
  parallel_for(due_.size(), threads_, [&](size_t index) { merge_stretch(index, offers, replies); });
  transport_.start(std::vector(ranks_, replies.back()));
  stage_ = Stage::from_owners;
}

void ReplicaMerge::merge_stretch(size_t index, std::span<const Offsets> offers, const Offsets& replies) {
  struct Peer {
    uint64_t mask;
    const char* offer;
    char* reply;
    float* row;
  };
  const auto scratch = [&, first = size_t{thread_number()} * (ranks_ + 2)](size_t row) {
    return scratch_.row(first + row).data();
  };
  std::vector<Peer> peers;
  for (unsigned rank = 0; rank < ranks_; ++rank) {
    if (rank == self_) continue;
    const char* const inbox = transport_.inbox(rank);
    peers.push_back(
        {masks_in(inbox)[index], inbox + offers[rank][index], transport_.outbox(rank) + replies[index], scratch(rank)});
  }
  const Side side = due_[index].side;
  const size_t reply_bytes = wire_bytes(Width::narrow, stride_);
  const uint32_t first_row = row_of(due_[index], self_, 0);
  float* const before = scratch(ranks_);
  std::vector<const float*> copies;
  for_each_bit(reply_masks_[index], [&](size_t bit, size_t later) {
    const auto upcoming = static_cast<uint32_t>(first_row + later * ranks_);
    prefetch_rows(stride_, model_[side].row(upcoming), agreed_row(side, upcoming));
    const auto row = static_cast<uint32_t>(first_row + bit * ranks_);
    float* const replica = model_[side].row(row);
    float* const agreed = agreed_row(side, row);
    // It may have been trained since the masks were made, and what it held would be overwritten.
    const bool trained_since = (touched_[side][row / kMaskBits].load(std::memory_order_relaxed) & bit_of(row)) != 0;
    copies.assign((own_masks_[index] & bit_of(bit)) != 0 || trained_since ? 1 : 0, replica);
    for (Peer& peer : peers) {
      if ((peer.mask & bit_of(bit)) == 0) continue;
      decode_wide(peer.offer, stride_, peer.row);
      peer.offer += wire_bytes(Width::wide, stride_);
      copies.push_back(peer.row);
    }
    std::copy_n(agreed, stride_, before);
    // Folding forgets too much of the first of many copies, but with two it keeps more of what they agree on.
    (ranks_ == 2 ? merge_copies : merge_evenly)(agreed, copies, stride_, scratch(ranks_ + 1));
    std::copy_n(agreed, stride_, replica);
    const char* for_idle_peers = nullptr;
    for (Peer& peer : peers) {
      if ((peer.mask & bit_of(bit)) != 0) {
        encode_change(peer.row, agreed, stride_, peer.reply);
      } else if (for_idle_peers != nullptr) {
        std::copy_n(for_idle_peers, reply_bytes, peer.reply);
      } else {
        encode_change(before, agreed, stride_, peer.reply);
        for_idle_peers = peer.reply;
      }
      peer.reply += reply_bytes;
    }
  });
}

void ReplicaMerge::apply_replies() {
  transport_.finish();
  std::vector<Offsets> offsets(ranks_);
  for (unsigned owner = 0; owner < ranks_; ++owner) {
    if (owner != self_) offsets[owner] = offsets_in(transport_.inbox(owner), Width::narrow);
  }
  parallel_for(due_.size(), threads_, [&](size_t index) {
    for (unsigned owner = 0; owner < ranks_; ++owner) {
      if (owner == self_) continue;
      const char* in = transport_.inbox(owner) + offsets[owner][index];
      float* const first = model_[due_[index].side].row(row_of(due_[index], owner, 0));
      for_each_bit(masks_in(transport_.inbox(owner))[index], [&](size_t bit, size_t later) {
        prefetch_rows(stride_, first + later * ranks_ * stride_);
        add_change(in, stride_, first + bit * ranks_ * stride_);
        in += wire_bytes(Width::narrow, stride_);
      });
    }
  });
  due_.clear();
  stage_ = Stage::idle;
}

// Unrounded, so that a checkpoint holds what every rank does.
void ReplicaMerge::share_agreed_rows(Side side, size_t begin, size_t end) {
  const Stretch rows{side, static_cast<uint32_t>(begin), static_cast<uint32_t>(end)};
  const size_t row_bytes = stride_ * sizeof(float);
  const auto for_each_row = [&](unsigned owner, auto visit) {
    const size_t first = row_of(rows, owner, 0);
    const size_t count = first < end ? divide_up(end - first, ranks_) : 0;
    parallel_ranges(count, kMaskBits, threads_, [&](size_t from, size_t to) {
      for (size_t at = from; at < to; ++at) visit(static_cast<uint32_t>(first + at * ranks_), at * row_bytes);
    });
    return count * row_bytes;
  };
  const size_t bytes = for_each_row(self_, [&](uint32_t row, size_t at) {
    for (unsigned rank = 0; rank < ranks_; ++rank) {
      void* const to = rank == self_ ? static_cast<void*>(model_[side].row(row)) : transport_.outbox(rank) + at;
      std::memcpy(to, agreed_row(side, row), row_bytes);
    }
  });
  transport_.start(std::vector(ranks_, bytes));
  transport_.finish();
  for (unsigned owner = 0; owner < ranks_; ++owner) {
    if (owner == self_) continue;
    for_each_row(owner, [&](uint32_t row, size_t at) {
      std::memcpy(model_[side].row(row), transport_.inbox(owner) + at, row_bytes);
    });
  }
}

}  // namespace shardvec
