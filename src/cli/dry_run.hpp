// `train --dry-run`: what a job would need.
#pragma once

#include "job/training_job.hpp"

namespace shardvec::cli {

void print_prediction(const TrainingJob& job, uint64_t output_bytes, bool json);

}  // namespace shardvec::cli
