// One replica's training of one run of an ensemble, or of the only run: its weights, and its saves along the way.
#pragma once

#include "job/checkpoint_folder.hpp"
#include "job/replicas.hpp"
#include "job/time_budget.hpp"

namespace shardvec {

// Borrows all that it is given.
struct MemberRun {
  const TrainingJob& job;
  const Replica& replica;
  // Those that train this member: all ranks, or this one alone.
  Transport& team;
  // Members that are trained side by side, from `first` on.
  uint32_t first;
  uint32_t width;
  RunRecord& record;
  TimeBudget& budget;
  CheckpointFolder* folder;
  const Matrix& sum;

  Model model = {};
  uint32_t hot_rows = 0;
  uint64_t tokens_trained = 0;

  // From the folder's save of this member, if there is one.
  void start();
  // Returns false if it was told to stop first.
  bool train();

 private:
  bool must_stop() const;
  TrainControl control() const;
};

// Throws if the checkpoint is of another run than `record`, which it may mark as cut short.
void check_resumable(const Checkpoint& checkpoint, const TrainingJob& job, const RunRecord& record, TimeBudget& budget);

}  // namespace shardvec
