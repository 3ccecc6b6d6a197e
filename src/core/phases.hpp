// Many short phases of work on one team of threads.
#pragma once

#include <cstddef>
#include <functional>

namespace shardvec {

// `next` is called by one thread, between phases, and gives the number of items in the coming one, or 0 to end. Any
// thread may call work(item), but tends to get the same items each time. A phase ends when its items are done, not
// when every thread has come to it, so a thread that has lost its CPU holds up no more than the item in its hands.
void run_phases(unsigned threads, size_t most_items, const std::function<size_t()>& next,
                const std::function<void(size_t)>& work);

}  // namespace shardvec
