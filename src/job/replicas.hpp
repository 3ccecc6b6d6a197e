// Replicas of the model in one process, each trained by the threads of one part of the machine.
#pragma once

#include "job/training_job.hpp"

namespace shardvec {

// What one replica has to train with. Between processes, each rank is one.
struct Replica {
  Transport& transport;
  const Topology& topology;
  const RunSettings& run;
  // Another replica of this process has thrown.
  const std::atomic<bool>& abandoned;
  // It alone may call the hooks, or change the job.
  bool leads_process;
};

// --replicas, or else one for each memory node, socket or half of the machine, where that pays and fits.
unsigned choose_replicas(const TrainingJob& job);

// Calls work on a thread for each of run.replicas, confined to its part, so that whatever it allocates is local. The
// leader's is the calling thread. A single replica gets the hooks' transport and the whole topology.
void for_each_replica(const Topology& topology, const RunSettings& run, const JobHooks& hooks,
                      const std::function<void(const Replica&)>& work);

}  // namespace shardvec
