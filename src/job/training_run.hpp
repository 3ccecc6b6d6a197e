// Trains a job to its end: runs the trainer, saves and resumes, and averages an ensemble.
#pragma once

#include "job/training_job.hpp"

namespace shardvec {

// Throws Stopped if it was told to stop or ran into its time limit. With several ranks, each calls it.
TrainResult run_training(TrainingJob& job);

}  // namespace shardvec
