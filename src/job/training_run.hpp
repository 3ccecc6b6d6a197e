// Trains a job to its end: runs the trainer, saves and resumes, and averages an ensemble.
#pragma once

#include "job/training_job.hpp"

namespace shardvec {

// Throws Stopped if it was told to stop or ran into its time limit. With several ranks, each calls it.
// `given` are the options for the record, if they are more than the request.
Vectors run_training(TrainingJob& job, const Json& given);

}  // namespace shardvec
