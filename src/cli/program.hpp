// From a command line to an exit status.
#pragma once

#include "cli/command.hpp"

namespace shardvec::cli {

// Reports any failure on standard error. A link named after one of the original tools runs that command.
ExitStatus run_program(int argc, char** argv);

}  // namespace shardvec::cli
