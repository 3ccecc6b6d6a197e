#include "exchange/replica_merge.hpp"

#include <algorithm>
#include <cstring>

#include "core/parallel.hpp"
#include "kernels/merge.hpp"

namespace shardvec {
namespace {

constexpr size_t kDueRowsPerJob = 64;
constexpr size_t kMarksInWord = 64;

uint64_t mark_of(uint32_t row) { return uint64_t{1} << row % kMarksInWord; }

// In both tables together, for one owner.
size_t most_due_rows(uint64_t rows, size_t frequent_rows, unsigned ranks) {
  size_t due = divide_up(std::min<uint64_t>(rows, frequent_rows), ranks);
  for (uint64_t tier = frequent_rows; tier < rows; tier *= 2) due += divide_up(frequent_rows / 2, ranks);
  return 2 * due;
}

size_t message_bytes(size_t due, size_t rows, size_t row_bytes) { return round_up(due, kCacheLine) + rows * row_bytes; }

}  // namespace

void ReplicaMerge::Message::assign_slots(size_t due) {
  flagged = static_cast<size_t>(std::count(flags(), flags() + due, 1));
  slots.resize(due);
  std::array<uint32_t, 2> next = {static_cast<uint32_t>(flagged), 0};
  for (size_t index = 0; index < due; ++index) slots[index] = next[flags()[index] == 1 ? 1 : 0]++;
}

ReplicaMerge::ReplicaMerge(const Model& model, Transport& transport, unsigned threads, size_t frequent_rows)
    : model_(model),
      transport_(transport),
      threads_(threads),
      frequent_rows_(frequent_rows),
      row_bytes_(model[kInputSide].row_bytes()),
      due_(transport.ranks()),
      snapshots_(transport.ranks()),
      received_(transport.ranks()),
      scratch_(threads, model[kInputSide].dim()) {
  const unsigned ranks = transport.ranks();
  for (const Side side : kSides) {
    const Table& table = model[side];
    touched_[side] = std::vector<std::atomic<uint64_t>>(divide_up(table.rows(), kMarksInWord));
    agreed_[side] = Table(divide_up(table.rows(), ranks), table.dim());
    for (size_t row = transport.rank(); row < table.rows(); row += ranks) {
      std::memcpy(agreed_[side].row(row / ranks), table.row(row), row_bytes_);
    }
  }
  const size_t most_due = most_due_rows(model[kOutputSide].rows(), frequent_rows, ranks);
  const size_t bytes = message_bytes(most_due, most_due, row_bytes_);
  for (Message& message : snapshots_) message.buffer = PageBuffer(bytes);
  for (Message& message : received_) message.buffer = PageBuffer(bytes);
  reply_.buffer = PageBuffer(bytes);
}

// After a failure, other ranks may still be reading messages in flight, and would add errors of their own.
ReplicaMerge::~ReplicaMerge() {
  if (stage_ == Stage::idle || transport_.abandon()) return;
  thread_local std::vector<Message> abandoned;
  abandoned.push_back(std::move(reply_));
  for (auto* messages : {&snapshots_, &received_}) std::ranges::move(*messages, std::back_inserter(abandoned));
}

uint64_t ReplicaMerge::bytes_needed(uint64_t rows, size_t row_bytes, unsigned ranks) {
  return (2 * divide_up(rows, ranks) + (2 * ranks - 1) * most_due_rows(rows, frequent_rows_for(ranks), ranks)) *
             row_bytes +
         rows / 4;
}

void ReplicaMerge::note_touched(Side side, std::span<const uint32_t> rows) {
  std::atomic<uint64_t>* const touched = touched_[side].data();
  for (const uint32_t row : rows) {
    // Writing only the first time keeps the marks' cache lines shared.
    std::atomic<uint64_t>& marks = touched[row / kMarksInWord];
    if ((marks.load(std::memory_order_relaxed) & mark_of(row)) == 0)
      marks.fetch_or(mark_of(row), std::memory_order_relaxed);
  }
}

void ReplicaMerge::advance() {
  if (stage_ == Stage::to_owners) {
    merge_and_reply();
    return;
  }
  if (stage_ == Stage::from_owners) apply_replies();
  choose_due_rows();
  send_to_owners();
}

void ReplicaMerge::settle() {
  for (size_t begin = 0;; begin += frequent_rows_) {
    if (stage_ == Stage::to_owners) merge_and_reply();
    if (stage_ == Stage::from_owners) apply_replies();
    if (begin >= model_[kOutputSide].rows()) return;
    for (const Side side : kSides) add_due(side, begin, begin + frequent_rows_);
    send_to_owners();
  }
}

void ReplicaMerge::add_due(Side side, size_t begin, size_t end) {
  for (size_t row = begin; row < std::min(end, model_[side].rows()); ++row) {
    due_[row % due_.size()].push_back({side, static_cast<uint32_t>(row)});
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

size_t ReplicaMerge::upcoming(size_t owner, size_t index) const {
  constexpr size_t kLead = 3;
  return std::min(index + kLead, due_[owner].size() - 1);
}

float* ReplicaMerge::replica_row(size_t owner, size_t index) const {
  const auto [side, row] = due_[owner][index];
  return model_[side].row(row);
}

float* ReplicaMerge::agreed_row(size_t index) const {
  const auto [side, row] = due_[transport_.rank()][index];
  return agreed_[side].row(row / due_.size());
}

float* ReplicaMerge::row_in(const Message& message, size_t owner, size_t index) const {
  return reinterpret_cast<float*>(message.buffer.data() +
                                  message_bytes(due_[owner].size(), message.slots[index], row_bytes_));
}

std::string_view ReplicaMerge::wire_bytes(const Message& message, size_t owner) const {
  return {reinterpret_cast<const char*>(message.buffer.data()),
          message_bytes(due_[owner].size(), message.flagged, row_bytes_)};
}

void ReplicaMerge::start_transfer(const std::vector<std::string_view>& outgoing) {
  std::vector<std::span<char>> incoming;
  for (const Message& message : received_)
    incoming.emplace_back(reinterpret_cast<char*>(message.buffer.data()), message.buffer.size());
  transport_.start(outgoing, incoming);
}

// Calls work(owner, index) for the due rows of owners from `first` up to `last`.
template <class Work>
void ReplicaMerge::for_each_due_row(size_t first, size_t last, Work work) {
  const size_t longest = std::ranges::max_element(due_, {}, &std::vector<DueRow>::size)->size();
  const size_t jobs_each = divide_up(longest, kDueRowsPerJob);
  parallel_for((last - first) * jobs_each, threads_, [&](size_t job) {
    const size_t owner = first + job / jobs_each;
    const size_t begin = job % jobs_each * kDueRowsPerJob;
    for (size_t index = begin; index < std::min(begin + kDueRowsPerJob, due_[owner].size()); ++index)
      work(owner, index);
  });
}

void ReplicaMerge::flag_touched(Message& message, size_t owner) {
  for (size_t index = 0; index < due_[owner].size(); ++index) {
    const auto [side, row] = due_[owner][index];
    std::atomic<uint64_t>& word = touched_[side][row / kMarksInWord];
    const uint64_t marks = word.load(std::memory_order_relaxed);
    message.flags()[index] = (marks & mark_of(row)) != 0 ? 1 : 0;
    word.store(marks & ~mark_of(row), std::memory_order_relaxed);
  }
  message.assign_slots(due_[owner].size());
}

void ReplicaMerge::send_to_owners() {
  const size_t self = transport_.rank();
  std::vector<std::string_view> outgoing(due_.size());
  for (size_t owner = 0; owner < due_.size(); ++owner) {
    if (owner == self) continue;
    flag_touched(snapshots_[owner], owner);
    outgoing[owner] = wire_bytes(snapshots_[owner], owner);
  }
  for_each_due_row(0, due_.size(), [&](size_t owner, size_t index) {
    if (owner == self) return;
    prefetch_rows(scratch_.stride(), replica_row(owner, upcoming(owner, index)));
    std::memcpy(row_in(snapshots_[owner], owner, index), replica_row(owner, index), row_bytes_);
  });
  start_transfer(outgoing);
  stage_ = Stage::to_owners;
}

void ReplicaMerge::merge_and_reply() {
  transport_.finish();
  const size_t self = transport_.rank();
  const size_t due = due_[self].size();
  std::fill_n(reply_.flags(), due, 0);
  for (size_t rank = 0; rank < due_.size(); ++rank) {
    Message& offer = received_[rank];
    rank == self ? flag_touched(offer, self) : offer.assign_slots(due);
    for (size_t index = 0; index < due; ++index) reply_.flags()[index] |= offer.flags()[index];
  }
  reply_.assign_slots(due);
  for_each_due_row(self, self + 1, [&](size_t, size_t index) {
    if (const size_t next = upcoming(self, index); reply_.flags()[next] == 1) {
      prefetch_rows(scratch_.stride(), replica_row(self, next), agreed_row(next),
                    row_in(received_[self == 0 ? 1 : 0], self, next));
    }
    if (reply_.flags()[index] != 1) return;
    float* const replica = replica_row(self, index);
    thread_local std::vector<const float*> copies;
    copies.clear();
    for (size_t rank = 0; rank < due_.size(); ++rank) {
      const Message& offer = received_[rank];
      if (offer.flags()[index] == 1) copies.push_back(rank == self ? replica : row_in(offer, self, index));
    }
    float* const agreed = agreed_row(index);
    merge_copies(agreed, copies, scratch_.stride(), scratch_.row(thread_number()).data());
    std::memcpy(replica, agreed, row_bytes_);
    std::memcpy(row_in(reply_, self, index), agreed, row_bytes_);
  });
  start_transfer(std::vector(due_.size(), wire_bytes(reply_, self)));
  stage_ = Stage::from_owners;
}

void ReplicaMerge::apply_replies() {
  transport_.finish();
  const size_t self = transport_.rank();
  for (size_t owner = 0; owner < due_.size(); ++owner) {
    if (owner != self) received_[owner].assign_slots(due_[owner].size());
  }
  for_each_due_row(0, due_.size(), [&](size_t owner, size_t index) {
    if (owner == self) return;
    const Message& reply = received_[owner];
    const Message& sent = snapshots_[owner];
    if (const size_t next = upcoming(owner, index); reply.flags()[next] == 1) {
      prefetch_rows(scratch_.stride(), replica_row(owner, next), row_in(reply, owner, next), row_in(sent, owner, next));
    }
    if (reply.flags()[index] != 1) return;
    rebase(replica_row(owner, index), row_in(sent, owner, index), row_in(reply, owner, index), scratch_.stride());
  });
  for (std::vector<DueRow>& rows : due_) rows.clear();
  stage_ = Stage::idle;
}

}  // namespace shardvec
