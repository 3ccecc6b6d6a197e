// What the user is told before and after training, and above all that a model is of no use, and why.
#pragma once

#include "job/training_job.hpp"

namespace shardvec {

// The mean over all their pairs.
double frequent_words_cosine(const TrainingJob& job, const Matrix& vectors);

void describe_start(const TrainingJob& job);
void describe_result(const TrainingJob& job, const TrainResult& result);

}  // namespace shardvec
