// What a job will take, worked out before it starts.
#pragma once

#include "job/training_job.hpp"

namespace shardvec {

// Of the ranks on this node together, at their peak: an upper estimate.
uint64_t memory_needed(const TrainingJob& job, unsigned replicas);
inline uint64_t memory_needed(const TrainingJob& job) { return memory_needed(job, job.run().replicas.value_or(1)); }
void require_memory(const TrainingJob& job);
uint64_t checkpoint_bytes(const TrainingJob& job);
// With the saves of an ensemble's members that train side by side.
uint64_t checkpoint_folder_bytes(const TrainingJob& job);

// Collective: an even number of runs that the request's time budget has room for.
uint32_t members_within_budget(const Pack& pack, const TrainRequest& request, const JobHooks& hooks);

// What `--dry-run` reports. The time comes from a short trial here, and is null if the model does not fit.
Json predict_needs(const TrainingJob& job, uint64_t output_bytes);
std::string prediction_text(const Json& prediction);

}  // namespace shardvec
