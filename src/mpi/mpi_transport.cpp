#include "mpi/mpi_transport.hpp"

#include <mpi.h>

#include <algorithm>
#include <climits>
#include <cstdlib>
#include <string>
#include <vector>

#include "core/bytes.hpp"
#include "core/error.hpp"
#include "machine/topology.hpp"

namespace shardvec {
namespace {

void check(int code) {
  if (code == MPI_SUCCESS) return;
  std::string text(MPI_MAX_ERROR_STRING, '\0');
  int length = 0;
  MPI_Error_string(code, text.data(), &length);
  fail("MPI failed, most likely because another rank did: {}; run the same command again to resume from any checkpoint",
       text.c_str());
}

int count_of(size_t size) {
  if (size > INT_MAX) fail("a message between ranks would exceed 2 GiB; lower --dim, or use more ranks");
  return static_cast<int>(size);
}

// A launcher need not bind ranks, or may bind several to one socket. Each would then take all those CPUs for its own.
void divide_shared_cpus(MPI_Comm node, int ranks_on_node) {
  const Topology topology = Topology::of_this_job();
  uint64_t mine = 0;
  for (const Cpu& cpu : topology.cpus) mine = checksum(std::to_string(cpu.id), mine);
  std::vector<uint64_t> masks(static_cast<size_t>(ranks_on_node));
  MPI_Allgather(&mine, 1, MPI_UINT64_T, masks.data(), 1, MPI_UINT64_T, node);
  int place = 0;
  MPI_Comm_rank(node, &place);
  const auto sharing = static_cast<unsigned>(std::ranges::count(masks, mine));
  const auto before = static_cast<unsigned>(std::count(masks.begin(), masks.begin() + place, mine));
  if (sharing > 1) take_cpu_share({plan_share(topology, before, sharing), sharing});
}

}  // namespace

struct MpiTransport::Requests {
  std::vector<MPI_Request> pending;
  MPI_Request sum = MPI_REQUEST_NULL;
};

MpiTransport::MpiTransport(int& argc, char**& argv) : requests_(std::make_unique<Requests>()) {
  int rank = 0;
  int ranks = 0;
  // Until the handler is changed, MPI itself ends the job on a failure.
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &thread_level_);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  MPI_Comm node = MPI_COMM_NULL;
  int ranks_on_node = 0;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
  MPI_Comm_size(node, &ranks_on_node);
  divide_shared_cpus(node, ranks_on_node);
  MPI_Comm_free(&node);
  ranks_on_node_ = static_cast<unsigned>(ranks_on_node);
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  rank_ = static_cast<unsigned>(rank);
  ranks_ = static_cast<unsigned>(ranks);
}

MpiTransport::~MpiTransport() { MPI_Finalize(); }

void MpiTransport::check_launch() const {
  if (thread_level_ < MPI_THREAD_FUNNELED)
    fail("this MPI library does not allow threads; build with one that grants MPI_THREAD_FUNNELED");
  const char* const tasks = std::getenv("SLURM_STEP_NUM_TASKS");
  if (ranks_ == 1 && tasks != nullptr && std::atoi(tasks) > 1) {
    fail("srun started {} tasks, but MPI sees only one; set SLURM_MPI_TYPE to a protocol from `srun --mpi=list`",
         tasks);
  }
}

void MpiTransport::abort(int status) {
  MPI_Abort(MPI_COMM_WORLD, status);
  std::_Exit(status);
}

void MpiTransport::reserve(size_t bytes) {
  if (bytes <= message_bytes_) return;
  message_bytes_ = round_up(bytes, kCacheLine);
  messages_ = PageBuffer(2 * message_bytes_ * ranks_);
}

void MpiTransport::start(std::span<const size_t> bytes) {
  count_sent(bytes);
  std::vector<MPI_Request>& pending = requests_->pending;
  // Each rank begins with its neighbour, so that they do not all call on rank 0 first.
  for (unsigned distance = 1; distance < ranks_; ++distance) {
    const unsigned from = (rank_ + ranks_ - distance) % ranks_;
    const unsigned to = (rank_ + distance) % ranks_;
    check(MPI_Irecv(message(ranks_ + from), count_of(message_bytes_), MPI_BYTE, static_cast<int>(from), 0,
                    MPI_COMM_WORLD, &pending.emplace_back()));
    check(MPI_Isend(outbox(to), count_of(bytes[to]), MPI_BYTE, static_cast<int>(to), 0, MPI_COMM_WORLD,
                    &pending.emplace_back()));
  }
}

void MpiTransport::poll() {
  std::vector<MPI_Request>& pending = requests_->pending;
  int done = 0;
  check(MPI_Test(&requests_->sum, &done, MPI_STATUS_IGNORE));
  if (pending.empty()) return;
  check(MPI_Testall(count_of(pending.size()), pending.data(), &done, MPI_STATUSES_IGNORE));
  if (done != 0) pending.clear();
}

void MpiTransport::finish() {
  std::vector<MPI_Request>& pending = requests_->pending;
  check(MPI_Waitall(count_of(pending.size()), pending.data(), MPI_STATUSES_IGNORE));
  pending.clear();
}

void MpiTransport::start_sum(std::span<double> values) {
  check(MPI_Iallreduce(MPI_IN_PLACE, values.data(), count_of(values.size()), MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD,
                       &requests_->sum));
}

void MpiTransport::finish_sum() { check(MPI_Wait(&requests_->sum, MPI_STATUS_IGNORE)); }

}  // namespace shardvec
