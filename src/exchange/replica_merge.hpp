// Keeps replicas of the model together while they train. A rank is whatever owns one: a process, or a group of threads.
//
// Row r belongs to rank r mod ranks, which holds its agreed value. In an exchange, each rank offers the due rows that
// it touched to their owners, and the owners merge them (kernels/row_sweeps.hpp). They reply to each rank with the way
// from its offer, or else from the old agreed value, to the new one. The rank adds that to its replica, on top of
// whatever it has trained meanwhile. What the rounding of either message leaves over stays in the replica, and is
// offered again.
//
// Replicas drift apart at the pace a row is trained, so the most frequent rows are due at every exchange, and each
// further doubling of rank half as often.
#pragma once

#include <atomic>

#include "exchange/transport.hpp"
#include "kernels/row_sweeps.hpp"
#include "model/model.hpp"

namespace shardvec {

class ReplicaMerge {
 public:
  // Rows of each table that are due at every exchange.
  static size_t frequent_rows_for(unsigned ranks);
  static uint64_t bytes_needed(uint64_t rows, size_t dim, unsigned ranks);

  // The model must be equal on all ranks.
  ReplicaMerge(const Model& model, Transport& transport, unsigned threads, size_t frequent_rows);

  // Any thread, while it trains.
  void note_touched(Side side, std::span<const uint32_t> rows);

  // These two are collective, and no thread may train during them.
  // Moves on by half an exchange, and leaves its messages in flight.
  void advance();
  // Merges every row, makes the replicas equal, and leaves nothing in flight.
  void settle();

 private:
  // Due rows of one table, few enough for one thread's turn.
  struct Stretch {
    Side side;
    uint32_t begin;
    uint32_t end;
  };

  // A message is a mask for each stretch, with a bit for each of the owner's rows in it, and then the rows of the bits
  // that are set. This has where each stretch's rows begin, and last where the message ends.
  using Offsets = std::vector<size_t>;

  enum class Stage { idle, to_owners, from_owners };

  void add_due(Side side, size_t begin, size_t end);
  void choose_due_rows();
  uint32_t row_of(const Stretch& stretch, unsigned owner, size_t bit) const;
  float* agreed_row(Side side, uint32_t row) const { return agreed_[side].row(row / ranks_); }
  Offsets offsets_in(const void* masks, Width width) const;

  void send_offers();
  void merge_and_reply();
  void merge_stretch(size_t index, std::span<const Offsets> offers, const Offsets& replies);
  void apply_replies();
  void share_agreed_rows(Side side, size_t begin, size_t end);

  const Model& model_;
  Transport& transport_;
  unsigned self_;
  unsigned ranks_;
  unsigned threads_;
  size_t frequent_rows_;
  size_t stride_;
  BySide<Table> agreed_;
  // A bit for each row: training pushes them out of cache, and every batch reads them again.
  BySide<std::vector<std::atomic<uint64_t>>> touched_;

  Stage stage_ = Stage::idle;
  uint64_t exchanges_ = 0;
  std::vector<Stretch> due_;
  // Of this rank's own rows, by stretch: those that it touched, and those that any rank did.
  std::vector<uint64_t> own_masks_;
  std::vector<uint64_t> reply_masks_;
  // For each thread, a row for every rank's offer and two more.
  Matrix scratch_;
};

}  // namespace shardvec
