// A model that stays in memory and is trained an epoch at a time, so that its caller can look at it in between.
#pragma once

#include "core/json.hpp"
#include "job/training_job.hpp"

namespace shardvec {

// One thread calls it at a time. Each call's hooks are used during that call alone.
class EpochTraining {
 public:
  // The request is for one run, with no checkpoint. `given` is as for training_report.
  EpochTraining(std::unique_ptr<const Pack> pack, TrainRequest request, Json given, JobHooks hooks);

  // The rate falls from the first to the second.
  Tally train_epoch(double alpha, double min_alpha, JobHooks hooks);
  const Model& model() const { return model_; }
  const ModelSettings& settings() const { return request_.model; }
  // A finished copy, with the record of the epochs so far.
  Vectors finished(JobHooks hooks);

 private:
  std::unique_ptr<const Pack> pack_;
  TrainRequest request_;
  Json given_;
  JobHooks hooks_;
  TrainingJob job_{*pack_, request_, hooks_};
  Model model_;
  RunRecord record_;
};

}  // namespace shardvec
