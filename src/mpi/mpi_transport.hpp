// The Transport of an MPI job.
#pragma once

#include <memory>

#include "exchange/transport.hpp"

namespace shardvec {

// MPI ends with the transport, and a process has at most one. Call this first of all: ranks that were given the same
// CPUs divide them here.
std::unique_ptr<Transport> start_mpi(int& argc, char**& argv);
// Throws if MPI allows no threads, or has not joined the tasks that were started.
void check_mpi_launch();
// Ends every rank at once.
[[noreturn]] void abort_mpi(int status);

}  // namespace shardvec
