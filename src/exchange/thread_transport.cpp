#include "exchange/thread_transport.hpp"

#include <algorithm>
#include <array>
#include <condition_variable>
#include <mutex>
#include <thread>

namespace shardvec {
namespace {

struct AnotherRankFailed {};

// What a rank has put up for the others. One that has finished may start again before they have.
struct Notice {
  uint64_t transfers = 0;
  std::vector<std::string_view> outgoing;
  std::vector<std::span<char>> incoming;
  // By receiver: the last transfer whose message someone has begun to copy.
  std::vector<uint64_t> claimed;
  // Of this transfer's messages, in and out.
  size_t uncopied = 0;
  uint64_t sums = 0;
  std::array<std::vector<double>, 2> terms;
};

struct NoticeBoard {
  std::mutex mutex;
  std::condition_variable changed;
  std::vector<Notice> notices;
  std::exception_ptr failure;
  unsigned copying = 0;
};

class ThreadTransport : public Transport {
 public:
  ThreadTransport(NoticeBoard& board, unsigned rank) : board_(board), mine_(board.notices[rank]), rank_(rank) {}

  unsigned rank() const override { return rank_; }
  unsigned ranks() const override { return static_cast<unsigned>(board_.notices.size()); }
  unsigned ranks_on_node() const override { return ranks(); }
  uint64_t bytes_sent() const override { return bytes_sent_; }

  void start(std::span<const std::string_view> outgoing, std::span<const std::span<char>> incoming) override {
    const std::lock_guard lock(board_.mutex);
    mine_.outgoing.assign(outgoing.begin(), outgoing.end());
    mine_.incoming.assign(incoming.begin(), incoming.end());
    mine_.claimed.resize(ranks());
    mine_.uncopied = size_t{2} * (ranks() - 1);
    ++mine_.transfers;
    for (unsigned to = 0; to < ranks(); ++to) bytes_sent_ += to == rank_ ? 0 : outgoing[to].size();
    board_.changed.notify_all();
  }

  // Copying is left to `finish`, where the rank that comes first has time to spare for it.
  void poll() override {}

  void finish() override {
    std::unique_lock lock(board_.mutex);
    wait(lock, [&] {
      for (unsigned other = 0; other < ranks(); ++other) {
        // The lock was let go meanwhile, so ranks that were passed over may have started.
        if (other != rank_ && (copy(lock, other, rank_) || copy(lock, rank_, other))) other = ~0U;
      }
      return mine_.uncopied == 0;
    });
  }

  bool abandon() noexcept override {
    std::unique_lock lock(board_.mutex);
    mine_.transfers = UINT64_MAX;
    board_.changed.wait(lock, [&] { return board_.copying == 0; });
    return true;
  }

  void start_sum(std::span<double> values) override {
    const std::lock_guard lock(board_.mutex);
    sum_ = values;
    mine_.terms[++mine_.sums % 2].assign(values.begin(), values.end());
    board_.changed.notify_all();
  }

  void finish_sum() override {
    std::unique_lock lock(board_.mutex);
    wait(lock, [&] { return std::ranges::min_element(board_.notices, {}, &Notice::sums)->sums == mine_.sums; });
    for (size_t at = 0; at < sum_.size(); ++at) {
      sum_[at] = 0;
      for (const Notice& notice : board_.notices) sum_[at] += notice.terms[mine_.sums % 2][at];
    }
    sum_ = {};
  }

 private:
  template <class Done>
  void wait(std::unique_lock<std::mutex>& lock, Done done) {
    board_.changed.wait(lock, [&] { return board_.failure || done(); });
    if (board_.failure) throw AnotherRankFailed();
  }

  bool copy(std::unique_lock<std::mutex>& lock, unsigned from, unsigned to) {
    Notice& sender = board_.notices[from];
    Notice& receiver = board_.notices[to];
    if (sender.transfers != receiver.transfers || sender.transfers == 0 || sender.claimed[to] == sender.transfers)
      return false;
    sender.claimed[to] = sender.transfers;
    ++board_.copying;
    lock.unlock();
    std::ranges::copy(sender.outgoing[to], receiver.incoming[from].begin());
    lock.lock();
    const bool ends_a_wait = (--board_.copying == 0) | (--sender.uncopied == 0) | (--receiver.uncopied == 0);
    if (ends_a_wait) board_.changed.notify_all();
    return true;
  }

  NoticeBoard& board_;
  Notice& mine_;
  unsigned rank_;
  std::span<double> sum_;
  uint64_t bytes_sent_ = 0;
};

}  // namespace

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
