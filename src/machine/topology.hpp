// The job's CPUs as cores and memory nodes, and where threads and memory should go on them.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/matrix.hpp"

namespace shardvec {

struct Cpu {
  unsigned id;  // the operating system's
  unsigned core;
  unsigned node;
};

struct Topology {
  std::vector<Cpu> cpus;
  std::string model;
  // The job has other memory nodes than these.
  bool is_part = false;

  // Cut down to the affinity mask, which is how Slurm and mpirun bind a task.
  static Topology of_this_job();
  // From one of hwloc's descriptions, such as "package:2 numa:1 core:10 pu:2". No `allowed` means every CPU.
  static Topology synthetic(const std::string& description, std::span<const unsigned> allowed = {});

  size_t core_count() const;
  std::vector<unsigned> nodes() const;
  // The CPUs of plan_share.
  Topology part(unsigned rank, unsigned ranks) const;
};

// The CPUs of one of `ranks` that were all given the same ones. Shares are runs of neighbours, so that they follow the
// memory nodes, and are whole cores if there are enough. They overlap only if there are more ranks than CPUs.
std::vector<unsigned> plan_share(const Topology& topology, unsigned rank, unsigned ranks);

struct CpuShare {
  std::vector<unsigned> cpus;
  unsigned ranks = 1;
};

// Confines the process to its share. Call it before any thread is started, and before job_limits() is read.
void take_cpu_share(CpuShare share);
const CpuShare& cpu_share();

// Under OMP_PROC_BIND or OMP_PLACES, OpenMP pins the first thread as it loads, so the job's CPUs are not that thread's
// mask but the places'. Empty if OpenMP does not bind.
std::vector<unsigned> bound_cpus();
// Gives that thread all of them again, since the threads and programs that it starts inherit its mask.
void free_first_thread();

enum class Pinning { automatic, on, off };

// A CPU for each thread, or none to leave them free. Threads take whole cores before siblings, and memory nodes in
// turn. Automatic pinning needs every core, as two part-size jobs would otherwise pin onto the same ones.
std::vector<unsigned> plan_pinning(const Topology& topology, unsigned threads, Pinning pinning, bool openmp_binds);

// Binds the calling thread's OpenMP team while it lives.
class BoundThreads {
 public:
  // To a CPU each, unless OMP_PROC_BIND or OMP_PLACES has the say.
  BoundThreads(const Topology& topology, unsigned threads, Pinning pinning);
  // Anywhere within a part of the job's CPUs.
  BoundThreads(const Topology& part, const Topology& whole, unsigned threads, Pinning pinning);
  BoundThreads(const BoundThreads&) = delete;
  BoundThreads& operator=(const BoundThreads&) = delete;
  ~BoundThreads();

  bool active() const { return threads_ > 0; }

 private:
  std::vector<unsigned> all_cpus_;
  unsigned threads_ = 0;
};

// Spreads pages not yet touched over the topology's memory nodes, so that no one controller serves every thread, and
// none lies outside them. Returns false if the system refused.
bool place_pages(const PageBuffer& buffer, const Topology& topology);
// Empty if threads and pages can be placed there, and else what the system said.
std::string placement_fault(const Topology& topology);

}  // namespace shardvec
