#include <vector>

#include "core/hooks.hpp"
#include "core/matrix.hpp"
#include "core/parallel.hpp"

namespace shardvec {
namespace {

// Aligned, or Clang takes it for too wide to load at once.
struct alignas(8) Phase {
  uint32_t number;
  uint32_t items;
};

class PhaseBoard {
 public:
  PhaseBoard(size_t most_items, const std::function<size_t()>& next, const std::function<void(size_t)>& work)
      : next_(next), work_(work), taken_in_(most_items) {
    open_next();
  }

  void join(size_t thread, size_t threads) {
    for (uint32_t number = 0;;) {
      wait_past(number);
      const Phase phase = phase_;
      if (phase.items == 0) return;
      number = phase.number;
      // Its own items first, and then the others' from the back, where their owners come last.
      const size_t begin = phase.items * thread / threads;
      const size_t own = phase.items * (thread + 1) / threads - begin;
      for (size_t turn = 0; turn < phase.items; ++turn)
        try_item(turn < own ? begin + turn : (begin + phase.items + own - 1 - turn) % phase.items, number);
    }
  }

  FirstFailure failure;

 private:
  // Waking takes longer than most waits last, so it spins for a moment before it sleeps.
  void wait_past(uint32_t number) const {
    constexpr double kSpinSeconds = 200e-6;
    const Stopwatch waited;
    for (uint32_t opened = 0; (opened = opened_) <= number;) {
      if (waited.seconds() > kSpinSeconds) opened_.wait(opened);
    }
  }

  // Every item of a phase that has ended was taken in it or later, so a thread that is behind takes none.
  void try_item(size_t item, uint32_t number) {
    uint32_t last = taken_in_[item].load(std::memory_order_relaxed);
    if (last >= number || !taken_in_[item].compare_exchange_strong(last, number)) return;
    failure.guard([&] { work_(item); });
    if (--unfinished_ == 0) open_next();
  }

  void open_next() {
    uint32_t items = 0;
    failure.guard([&] { items = static_cast<uint32_t>(next_()); });
    unfinished_ = items;
    phase_ = {phase_.load().number + 1, items};
    ++opened_;
    opened_.notify_all();
  }

  const std::function<size_t()>& next_;
  const std::function<void(size_t)>& work_;
  std::vector<std::atomic<uint32_t>> taken_in_;
  alignas(kCacheLine) std::atomic<uint32_t> unfinished_ = 0;
  alignas(kCacheLine) std::atomic<Phase> phase_ = Phase{0, 0};
  std::atomic<uint32_t> opened_ = 0;
};

}  // namespace

void run_phases(unsigned threads, size_t most_items, const std::function<size_t()>& next,
                const std::function<void(size_t)>& work) {
  PhaseBoard board(most_items, next, work);
#pragma omp parallel num_threads(threads)
  board.join(thread_number(), static_cast<size_t>(omp_get_num_threads()));
  board.failure.rethrow();
}

}  // namespace shardvec
