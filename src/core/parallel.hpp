// OpenMP loops that may throw: an exception must not leave a parallel region, so the first is kept and rethrown.
#pragma once

#include <omp.h>

#include <atomic>
#include <cstddef>
#include <exception>
#include <functional>

namespace shardvec {

class FirstFailure {
 public:
  // Skips the work once anything has failed.
  template <class Work>
  void guard(Work&& work) noexcept {
    if (failed()) return;
    try {
      work();
    } catch (...) {
      if (!failed_.exchange(true)) failure_ = std::current_exception();
    }
  }

  bool failed() const { return failed_.load(std::memory_order_relaxed); }

  // Call after the threads have joined.
  void rethrow() const {
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  std::atomic<bool> failed_ = false;
  std::exception_ptr failure_;
};

inline unsigned thread_number() { return static_cast<unsigned>(omp_get_thread_num()); }

// Calls work(index) for each index below count. Threads take one index at a time, so give each real work.
template <class Work>
void parallel_for(size_t count, unsigned threads, Work&& work) {
  FirstFailure failure;
#pragma omp parallel for schedule(dynamic) num_threads(threads) if (count > 1)
  for (size_t index = 0; index < count; ++index) failure.guard([&] { work(index); });
  failure.rethrow();
}

// Calls work(begin, end) for consecutive ranges of `step` indices.
template <class Work>
void parallel_ranges(size_t count, size_t step, unsigned threads, Work&& work) {
  parallel_for((count + step - 1) / step, threads, [&](size_t index) {
    const size_t begin = index * step;
    work(begin, count - begin < step ? count : begin + step);
  });
}

// Many short phases of work on one team of threads.
// `next` is called by one thread, between phases, and gives the number of items in the coming one, or 0 to end. Any
// thread may call work(item), but tends to get the same items each time. A phase ends when its items are done, not
// when every thread has come to it, so a thread that has lost its CPU holds up no more than the item in its hands.
void run_phases(unsigned threads, size_t most_items, const std::function<size_t()>& next,
                const std::function<void(size_t)>& work);

}  // namespace shardvec
