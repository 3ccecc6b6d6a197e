// What this job may use, which on a cluster is less than what the machine has.
#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "files/file.hpp"

namespace shardvec {

struct JobLimits {
  unsigned cpus = 1;      // to use unless told otherwise: most_cpus, or fewer by OMP_NUM_THREADS
  std::string cpus_from;  // what sets most_cpus, in words
  uint64_t memory_bytes = 0;
  std::string memory_from;
  unsigned most_cpus = 1;
};

// Everything the limits are worked out from, as a value so that tests can supply a cluster's.
struct LimitSources {
  unsigned affinity_cpus = 1;
  uint64_t physical_bytes = 0;
  std::map<std::string, std::string, std::less<>> environment;
  Path root = "/";             // holds proc/self/cgroup and sys/fs/cgroup
  unsigned sharing_ranks = 1;  // they divide the cgroup's quota and the node's allocation, as they have the mask
};

JobLimits limits_from(const LimitSources& sources);
const JobLimits& job_limits();

// The most this process has had resident, and how much of its memory is in huge pages now.
uint64_t peak_resident_bytes();
uint64_t huge_page_bytes();

}  // namespace shardvec
