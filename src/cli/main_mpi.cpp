#include "cli/program.hpp"
#include "mpi/mpi_transport.hpp"

int main(int argc, char** argv) {
  using namespace shardvec;
  const std::unique_ptr<Transport> transport = start_mpi(argc, argv);
  const cli::ExitStatus status = cli::run_program(argc, argv, *transport, check_mpi_launch);
  // The other ranks may be waiting for this one, and would wait until the job's time ran out.
  if (transport->ranks() > 1 && status != cli::kDone && status != cli::kStoppedEarly) abort_mpi(status);
  return status;
}
