// Preload this into a program built with GCC, and ask that for 40 threads, however few CPUs there are. At its end it
// prints how much of the work could not be shared out, and projects the efficiency of 40 CPUs by Amdahl's law. That
// bound knows nothing of memory, or of threads that finish a loop at different times.
//
// Serial time is what the main thread computes outside OpenMP's teams. Work under a lock overlaps with the rest, so it
// matters only if one lock is held for longer than a thread's share. All times are those of the CPU, so waiting, for a
// condition or for a CPU, does not count.
#include <dlfcn.h>
#include <pthread.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <ctime>

namespace {

int64_t nanoseconds(clockid_t clock) {
  timespec now{};
  clock_gettime(clock, &now);
  return now.tv_sec * 1'000'000'000 + now.tv_nsec;
}

template <class Function>
Function* original(const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

std::atomic<int64_t> main_thread_in_teams = 0;
// By a hash of the lock's address. A collision can only overstate a lock's time.
std::array<std::atomic<int64_t>, 4093> held;
thread_local std::array<int64_t, held.size()> taken_at;

size_t slot_of(const pthread_mutex_t* mutex) { return reinterpret_cast<uintptr_t>(mutex) % held.size(); }

[[gnu::destructor]] void report() {
  constexpr double kThreads = 40;
  const auto seconds = [](int64_t time) { return static_cast<double>(time) / 1e9; };
  const double work = seconds(nanoseconds(CLOCK_PROCESS_CPUTIME_ID));
  const double serial = seconds(nanoseconds(CLOCK_THREAD_CPUTIME_ID) - main_thread_in_teams);
  const double locked = seconds(*std::max_element(held.begin(), held.end()));
  std::fprintf(stderr, "work %.1f s, serial %.3f%%, busiest lock %.3f%%: projected efficiency of 40 threads %.0f%%\n",
               work, 100 * serial / work, 100 * locked / work,
               100 * work / kThreads / (serial + std::max((work - serial) / kThreads, locked)));
}

}  // namespace

extern "C" void GOMP_parallel(void (*work)(void*), void* data, unsigned threads, unsigned flags) {
  static auto* const next = original<decltype(GOMP_parallel)>("GOMP_parallel");
  thread_local bool is_in_team = false;
  if (threads == 1 || is_in_team || gettid() != getpid()) return next(work, data, threads, flags);
  is_in_team = true;
  const int64_t start = nanoseconds(CLOCK_THREAD_CPUTIME_ID);
  next(work, data, threads, flags);
  main_thread_in_teams += nanoseconds(CLOCK_THREAD_CPUTIME_ID) - start;
  is_in_team = false;
}

extern "C" int pthread_mutex_lock(pthread_mutex_t* mutex) noexcept {
  static auto* const next = original<int(pthread_mutex_t*)>("pthread_mutex_lock");
  const int result = next(mutex);
  taken_at[slot_of(mutex)] = nanoseconds(CLOCK_THREAD_CPUTIME_ID);
  return result;
}

extern "C" int pthread_mutex_unlock(pthread_mutex_t* mutex) noexcept {
  static auto* const next = original<int(pthread_mutex_t*)>("pthread_mutex_unlock");
  int64_t& since = taken_at[slot_of(mutex)];
  if (since != 0) held[slot_of(mutex)] += nanoseconds(CLOCK_THREAD_CPUTIME_ID) - since;
  since = 0;
  return next(mutex);
}
