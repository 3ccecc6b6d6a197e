// Ranks that are threads of one process.
#pragma once

#include <functional>

#include "exchange/transport.hpp"

namespace shardvec {

// Calls work(transport) on a thread for each rank; rank 0 is the calling thread. When one throws, the others' waits
// end, and the first exception is thrown from here.
void run_ranks_as_threads(unsigned ranks, const std::function<void(Transport&)>& work);

}  // namespace shardvec
