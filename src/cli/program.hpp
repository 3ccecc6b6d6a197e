// From a command line to an exit status, and what signals do on the way.
#pragma once

#include <atomic>
#include <functional>

#include "cli/command.hpp"
#include "exchange/transport.hpp"

namespace shardvec::cli {

// Reports any failure on standard error. A link named after one of the original tools runs that command.
// Of several ranks, only the leader logs, and the others take part only in training. `check_launch` may throw.
ExitStatus run_program(int argc, char** argv, Transport& transport, const std::function<void()>& check_launch = {});

// The one that run_program was given.
Transport& program_transport();

// A fatal signal removes partial outputs and locks, a file that shrinks under its mapping is named, and a closed pipe
// or a file size limit becomes a write error.
void install_signal_handlers();

// From now on SIGUSR1, SIGTERM and SIGINT only set the flag. A second SIGINT is fatal.
const std::atomic<bool>& catch_stop_signals();

}  // namespace shardvec::cli
