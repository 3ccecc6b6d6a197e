#include "job/replicas.hpp"

#include "exchange/transport.hpp"
#include "job/needs.hpp"

namespace shardvec {

// The exchange costs about as much in a short run as in a long one, and grows with the square of the replicas.
unsigned choose_replicas(const TrainingJob& job) {
  constexpr unsigned kMostReplicas = 8;
  constexpr unsigned kFewestThreads = 8;
  constexpr uint64_t kTokensToPay = 50'000'000;
  const auto& [model, run] = std::tie(job.request().model, job.request().run);
  if (run.replicas) return *run.replicas;
  if (model.deterministic || job.hooks().transport->ranks() > 1) return 1;
  const auto nodes = static_cast<unsigned>(job.topology().nodes().size());
  for (unsigned replicas = std::min(nodes, kMostReplicas); replicas > 1; --replicas) {
    const bool never_exchange = model.resamples > 0 || model.ensemble % replicas == 0;
    if (nodes % replicas == 0 && run.threads >= kFewestThreads * replicas &&
        (never_exchange || job.lexicon().tokens * model.epochs >= kTokensToPay * replicas * replicas) &&
        memory_needed(job, replicas) <= job_limits().memory_bytes) {
      return replicas;
    }
  }
  return 1;
}

void for_each_replica(const Topology& topology, const RunSettings& run, const JobHooks& hooks,
                      const std::function<void(const Replica&)>& work) {
  const unsigned replicas = run.replicas.value_or(1);
  std::vector<Topology> parts;
  for (unsigned rank = 0; rank < replicas; ++rank) parts.push_back(topology.part(rank, replicas));
  for (const Topology& part : topology.nodes().size() > 1 ? parts : std::vector<Topology>()) {
    const std::string fault = placement_fault(part);
    if (fault.empty()) continue;
    hooks.say(Level::warning,
              "{}, so the model may lie far from its threads and train slowly; in a container, allow the mbind call",
              fault);
    break;
  }
  std::atomic<bool> abandoned = false;
  if (replicas == 1) return work({*hooks.transport, topology, run, abandoned, true});
  run_ranks_as_threads(replicas, [&](Transport& transport) {
    const unsigned rank = transport.rank();
    RunSettings own = run;
    own.threads = run.threads * (rank + 1) / replicas - run.threads * rank / replicas;
    const BoundThreads confined(parts[rank], topology, own.threads, run.pinning);
    try {
      work({transport, parts[rank], own, abandoned, rank == 0});
    } catch (...) {
      abandoned = true;
      throw;
    }
  });
}

}  // namespace shardvec
