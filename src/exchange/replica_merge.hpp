// Keeps replicas of the model together while they train. A rank is whatever owns one: a process, or a group of threads.
//
// Row r belongs to rank r mod ranks, which holds its agreed value. In an exchange, each rank sends the due rows that it
// touched to their owners, the owners merge them (kernels/merge.hpp), and every rank adds the agreed change to its
// replica, on top of whatever it has trained meanwhile. An owner merges its own replica's rows in place.
//
// Replicas drift apart at the pace a row is trained, so the most frequent rows are due at every exchange, and each
// further doubling of rank half as often.
#pragma once

#include <algorithm>
#include <atomic>

#include "exchange/transport.hpp"
#include "model/model.hpp"

namespace shardvec {

class ReplicaMerge {
 public:
  // Rows of each table that are due at every exchange.
  static size_t frequent_rows_for(unsigned ranks) { return std::min<size_t>(size_t{4096} * ranks, 16384); }

  // The model must be equal on all ranks.
  ReplicaMerge(const Model& model, Transport& transport, unsigned threads, size_t frequent_rows);

  ~ReplicaMerge();

  static uint64_t bytes_needed(uint64_t rows, size_t row_bytes, unsigned ranks);

  // Any thread, while it trains.
  void note_touched(Side side, std::span<const uint32_t> rows);

  // These two are collective, and no thread may train during them.
  // Moves on by half an exchange, and leaves its messages in flight.
  void advance();
  // Merges every row, and leaves nothing in flight.
  void settle();

 private:
  struct DueRow {
    Side side;
    uint32_t row;
  };

  // A flag for each due row of one owner, then the flagged rows.
  struct Message {
    PageBuffer buffer;
    std::vector<uint32_t> slots;
    size_t flagged = 0;

    uint8_t* flags() const { return reinterpret_cast<uint8_t*>(buffer.data()); }
    // Flagged rows get the first slots, so that the others can follow them without being sent.
    void assign_slots(size_t due);
  };

  enum class Stage { idle, to_owners, from_owners };

  void add_due(Side side, size_t begin, size_t end);
  void choose_due_rows();
  // Clears the marks that it reads.
  void flag_touched(Message& message, size_t owner);
  void send_to_owners();
  void merge_and_reply();
  void apply_replies();

  // An index counts an owner's due rows. This gives the one to prefetch.
  size_t upcoming(size_t owner, size_t index) const;
  float* replica_row(size_t owner, size_t index) const;
  float* agreed_row(size_t index) const;
  float* row_in(const Message& message, size_t owner, size_t index) const;
  std::string_view wire_bytes(const Message& message, size_t owner) const;
  void start_transfer(const std::vector<std::string_view>& outgoing);
  template <class Work>
  void for_each_due_row(size_t first, size_t last, Work work);

  const Model& model_;
  Transport& transport_;
  unsigned threads_;
  size_t frequent_rows_;
  size_t row_bytes_;
  BySide<Table> agreed_;
  // A bit for each row: training pushes them out of cache, and every batch reads them again.
  BySide<std::vector<std::atomic<uint64_t>>> touched_;

  Stage stage_ = Stage::idle;
  uint64_t exchanges_ = 0;
  // These three are by rank. A snapshot holds every due row as it was when the exchange began. This rank needs
  // none of its own rows, and only the flags of its own place in received_.
  std::vector<std::vector<DueRow>> due_;
  std::vector<Message> snapshots_;
  std::vector<Message> received_;
  Message reply_;
  Matrix scratch_;
};

}  // namespace shardvec
