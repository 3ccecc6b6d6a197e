// What signals do to the program.
#pragma once

#include <atomic>

namespace shardvec::cli {

// A fatal signal removes partial outputs and locks, a file that shrinks under its mapping is named, and a closed pipe
// or a file size limit becomes a write error.
void install_signal_handlers();

// From now on SIGUSR1, SIGTERM and SIGINT only set the flag. A second SIGINT is fatal.
const std::atomic<bool>& catch_stop_signals();

}  // namespace shardvec::cli
