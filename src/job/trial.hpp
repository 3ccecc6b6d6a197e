// Short runs that measure a job before it is trained.
#pragma once

#include "job/training_job.hpp"

namespace shardvec {

struct TrainingSpeed {
  uint32_t hot_rows = 0;
  double words_per_second = 0;
  double gflops = 0;
};

// These two train a new model of the job's words, in this process alone.
// For about that long, not counting the start and the end.
TrainingSpeed time_training(const TrainingJob& job, const ModelSettings& settings, const RunSettings& run,
                            double seconds);
// The mean loss of a whole run of that many blocks.
double loss_of_short_run(const TrainingJob& job, const ModelSettings& settings, const RunSettings& run,
                         uint64_t positions);

}  // namespace shardvec
