#include "mpi/mpi_transport.hpp"

#include <mpi.h>

#include <algorithm>
#include <climits>
#include <cstdlib>
#include <string>

#include "core/bytes.hpp"
#include "core/error.hpp"
#include "machine/topology.hpp"

namespace shardvec {
namespace {

int thread_level = 0;

unsigned rank_in(MPI_Comm group) {
  int rank = 0;
  MPI_Comm_rank(group, &rank);
  return static_cast<unsigned>(rank);
}

unsigned size_of(MPI_Comm group) {
  int size = 0;
  MPI_Comm_size(group, &size);
  return static_cast<unsigned>(size);
}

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
void divide_shared_cpus(MPI_Comm node) {
  const Topology topology = Topology::of_this_job();
  uint64_t mine = 0;
  for (const Cpu& cpu : topology.cpus) mine = checksum(std::to_string(cpu.id), mine);
  std::vector<uint64_t> masks(size_of(node));
  MPI_Allgather(&mine, 1, MPI_UINT64_T, masks.data(), 1, MPI_UINT64_T, node);
  const auto sharing = static_cast<unsigned>(std::ranges::count(masks, mine));
  const auto before = static_cast<unsigned>(std::count(masks.begin(), masks.begin() + rank_in(node), mine));
  if (sharing > 1) take_cpu_share({plan_share(topology, before, sharing), sharing});
}

class MpiTransport : public Transport {
 public:
  MpiTransport() {
    MPI_Comm node = MPI_COMM_NULL;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
    ranks_on_node_ = size_of(node);
    divide_shared_cpus(node);
    MPI_Comm_free(&node);
    // Until now, MPI itself ends the job on a failure.
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  }

  ~MpiTransport() override { MPI_Finalize(); }

  unsigned rank() const override { return rank_; }
  unsigned ranks() const override { return ranks_; }
  unsigned ranks_on_node() const override { return ranks_on_node_; }
  char* outbox(unsigned to) const override { return message(to); }
  const char* inbox(unsigned from) const override { return message(ranks_ + from); }

  void reserve(size_t bytes) override {
    if (bytes <= message_bytes_) return;
    message_bytes_ = round_up(bytes, kCacheLine);
    messages_ = PageBuffer(2 * message_bytes_ * ranks_);
  }

  void start(std::span<const size_t> bytes) override {
    count_sent(bytes);
    // Each rank begins with its neighbour, so that they do not all call on rank 0 first.
    for (unsigned distance = 1; distance < ranks_; ++distance) {
      const unsigned from = (rank_ + ranks_ - distance) % ranks_;
      const unsigned to = (rank_ + distance) % ranks_;
      check(MPI_Irecv(message(ranks_ + from), count_of(message_bytes_), MPI_BYTE, static_cast<int>(from), 0,
                      MPI_COMM_WORLD, &pending_.emplace_back()));
      check(MPI_Isend(outbox(to), count_of(bytes[to]), MPI_BYTE, static_cast<int>(to), 0, MPI_COMM_WORLD,
                      &pending_.emplace_back()));
    }
  }

  void poll() override {
    int done = 0;
    check(MPI_Test(&sum_, &done, MPI_STATUS_IGNORE));
    if (pending_.empty()) return;
    check(MPI_Testall(count_of(pending_.size()), pending_.data(), &done, MPI_STATUSES_IGNORE));
    if (done != 0) pending_.clear();
  }

  void finish() override {
    check(MPI_Waitall(count_of(pending_.size()), pending_.data(), MPI_STATUSES_IGNORE));
    pending_.clear();
  }

  void start_sum(std::span<double> values) override {
    check(MPI_Iallreduce(MPI_IN_PLACE, values.data(), count_of(values.size()), MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD,
                         &sum_));
  }

  void finish_sum() override { check(MPI_Wait(&sum_, MPI_STATUS_IGNORE)); }

 private:
  char* message(size_t index) const { return reinterpret_cast<char*>(messages_.data()) + index * message_bytes_; }

  unsigned rank_ = rank_in(MPI_COMM_WORLD);
  unsigned ranks_ = size_of(MPI_COMM_WORLD);
  unsigned ranks_on_node_ = 1;
  size_t message_bytes_ = 0;
  PageBuffer messages_;
  std::vector<MPI_Request> pending_;
  MPI_Request sum_ = MPI_REQUEST_NULL;
};

}  // namespace

std::unique_ptr<Transport> start_mpi(int& argc, char**& argv) {
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &thread_level);
  return std::make_unique<MpiTransport>();
}

void check_mpi_launch() {
  if (thread_level < MPI_THREAD_FUNNELED)
    fail("this MPI library does not allow threads; build with one that grants MPI_THREAD_FUNNELED");
  const char* const tasks = std::getenv("SLURM_STEP_NUM_TASKS");
  if (size_of(MPI_COMM_WORLD) == 1 && tasks != nullptr && std::atoi(tasks) > 1) {
    fail("srun started {} tasks, but MPI sees only one; set SLURM_MPI_TYPE to a protocol from `srun --mpi=list`",
         tasks);
  }
}

void abort_mpi(int status) {
  MPI_Abort(MPI_COMM_WORLD, status);
  std::_Exit(status);
}

}  // namespace shardvec
