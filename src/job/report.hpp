// What a run did, for a methods section and for scripts.
#pragma once

#include "core/json_fwd.hpp"
#include "job/training_job.hpp"

namespace shardvec {

Json recipe_json(const Pack& pack);
Json hardware_report(const Topology& topology, unsigned threads);

// What is known before training, as it is for an ensemble's member.
Json planned_report(const TrainingJob& job, ModelSettings model, Json settings);
// `settings` holds the options as given. Those left to their defaults are filled in with the values used.
Json training_report(const TrainingJob& job, const TrainResult& result, Json settings);

}  // namespace shardvec
