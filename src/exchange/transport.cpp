#include "exchange/transport.hpp"

#include <algorithm>
#include <array>
#include <condition_variable>
#include <mutex>
#include <numeric>
#include <thread>

#include "core/matrix.hpp"

namespace shardvec {
namespace {

class SingleRank : public Transport {
 public:
  unsigned rank() const override { return 0; }
  unsigned ranks() const override { return 1; }
  void reserve(size_t /*bytes*/) override {}
  char* outbox(unsigned /*to*/) const override { return nullptr; }
  void start(std::span<const size_t> /*bytes*/) override {}
  void finish() override {}
  const char* inbox(unsigned /*from*/) const override { return nullptr; }
  void start_sum(std::span<double> /*values*/) override {}
  void finish_sum() override {}
};

struct AnotherRankFailed {};

// What a rank has put up for the others, who read it in place. They may still be reading the last transfer or sum
// when it starts the next, so there is room for two.
struct Notice {
  uint64_t transfers = 0;
  size_t message_bytes = 0;
  PageBuffer messages;
  uint64_t sums = 0;
  std::array<std::vector<double>, 2> terms;
};

struct NoticeBoard {
  std::mutex mutex;
  std::condition_variable changed;
  std::vector<Notice> notices;
  std::exception_ptr failure;
};

class ThreadTransport : public Transport {
 public:
  ThreadTransport(NoticeBoard& board, unsigned rank) : board_(board), mine_(board.notices[rank]), rank_(rank) {}

  unsigned rank() const override { return rank_; }
  unsigned ranks() const override { return static_cast<unsigned>(board_.notices.size()); }
  unsigned ranks_on_node() const override { return ranks(); }

  void reserve(size_t bytes) override {
    if (bytes <= mine_.message_bytes) return;
    mine_.message_bytes = round_up(bytes, kCacheLine);
    mine_.messages = PageBuffer(2 * mine_.message_bytes * ranks());
  }

  char* outbox(unsigned to) const override { return message(mine_, to, mine_.transfers + 1); }
  const char* inbox(unsigned from) const override { return message(board_.notices[from], rank_, mine_.transfers); }

  void start(std::span<const size_t> bytes) override {
    count_sent(bytes);
    const std::lock_guard lock(board_.mutex);
    ++mine_.transfers;
    board_.changed.notify_all();
  }

  void finish() override { wait_for_all(&Notice::transfers); }

  void start_sum(std::span<double> values) override {
    const std::lock_guard lock(board_.mutex);
    sum_ = values;
    mine_.terms[++mine_.sums % 2].assign(values.begin(), values.end());
    board_.changed.notify_all();
  }

  void finish_sum() override {
    wait_for_all(&Notice::sums);
    for (size_t at = 0; at < sum_.size(); ++at) {
      sum_[at] = 0;
      for (const Notice& notice : board_.notices) sum_[at] += notice.terms[mine_.sums % 2][at];
    }
    sum_ = {};
  }

 private:
  static char* message(const Notice& notice, unsigned to, uint64_t transfer) {
    return reinterpret_cast<char*>(notice.messages.data()) + (size_t{2} * to + transfer % 2) * notice.message_bytes;
  }

  void wait_for_all(uint64_t Notice::*count) {
    const auto has_come = [&](const Notice& notice) { return notice.*count >= mine_.*count; };
    std::unique_lock lock(board_.mutex);
    board_.changed.wait(lock, [&] { return board_.failure || std::ranges::all_of(board_.notices, has_come); });
    if (board_.failure) throw AnotherRankFailed();
  }

  NoticeBoard& board_;
  Notice& mine_;
  unsigned rank_;
  std::span<double> sum_;
};

}  // namespace

void Transport::send_to_leader(unsigned from, void* bytes, size_t size) {
  constexpr size_t kPieceBytes = size_t{2} << 20;
  reserve(kPieceBytes);
  std::vector<size_t> sizes(ranks());
  for (size_t at = 0; at < size; at += kPieceBytes) {
    const size_t piece = std::min(kPieceBytes, size - at);
    if (rank() == from) std::copy_n(static_cast<const char*>(bytes) + at, sizes[0] = piece, outbox(0));
    start(sizes);
    finish();
    if (is_leader()) std::copy_n(inbox(from), piece, static_cast<char*>(bytes) + at);
  }
  any(false);
}

void Transport::count_sent(std::span<const size_t> bytes) {
  bytes_sent_ += std::accumulate(bytes.begin(), bytes.end(), uint64_t{0}) - bytes[rank()];
}

Transport& single_rank() {
  static SingleRank transport;
  return transport;
}

void run_ranks_as_threads(unsigned ranks, const std::function<void(Transport&)>& work) {
  NoticeBoard board;
  board.notices.resize(ranks);
  std::vector<std::jthread> threads;
  const auto guard = [&](auto step) {
    try {
      step();
    } catch (...) {
      const std::lock_guard lock(board.mutex);
      if (!board.failure) board.failure = std::current_exception();
      board.changed.notify_all();
    }
  };
  const auto be_rank = [&](unsigned rank) {
    ThreadTransport transport(board, rank);
    guard([&] { work(transport); });
  };
  guard([&] {
    for (unsigned rank = 1; rank < ranks; ++rank) threads.emplace_back(be_rank, rank);
    be_rank(0);
  });
  threads.clear();
  if (board.failure) std::rethrow_exception(board.failure);
}

}  // namespace shardvec
