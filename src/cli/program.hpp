// From a command line to an exit status.
#pragma once

#include <functional>

#include "cli/command.hpp"
#include "exchange/transport.hpp"

namespace shardvec::cli {

// Reports any failure on standard error. A link named after one of the original tools runs that command.
// Of several ranks, only the leader logs, and the others take part only in training. `check_launch` may throw.
ExitStatus run_program(int argc, char** argv, Transport& transport, const std::function<void()>& check_launch = {});

// The one that run_program was given.
Transport& program_transport();

}  // namespace shardvec::cli
