// The one data race that is meant. Lock-free threads update the rows that are not hot without waiting for each other
// (Hogwild). A change is added to what memory holds at that moment, so a collision loses at most one vector of one
// update. ThreadSanitizer overlooks a thread's accesses while it holds one of these, and nothing else.
#pragma once

#ifdef SHARDVEC_RACES
extern "C" void __tsan_ignore_thread_begin();
extern "C" void __tsan_ignore_thread_end();
#endif

namespace shardvec {

struct [[maybe_unused]] IntendedRace {
#ifdef SHARDVEC_RACES
  IntendedRace() { __tsan_ignore_thread_begin(); }
  ~IntendedRace() { __tsan_ignore_thread_end(); }
#endif
};

}  // namespace shardvec
