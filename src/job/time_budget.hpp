// Paces a run so that it delivers finished vectors within its time budget.
#pragma once

#include "job/training_job.hpp"

namespace shardvec {

// Borrows the job and the record, whose seconds it keeps.
class TimeBudget {
 public:
  TimeBudget(const TrainingJob& job, RunRecord& record) : job_(job), record_(record) {}

  // Around each stretch of training, so that saves are not counted.
  void start_clock();
  void stop_clock();
  // The share that the clock has used up, of `width` members that run side by side. Any thread may ask while it runs.
  double share_spent(uint32_t first, uint32_t width) const;

  // Leaves out the rest of the member in hand.
  void end_member(bool tells);
  // A run that a budget has cut short resumes only under the same budget, so that it never passes for a whole run.
  void inherit_mark(const Identity& saved);
  // Collective: marks every rank's record if any is marked.
  void share_mark(Transport& transport);

 private:
  void mark();

  const TrainingJob& job_;
  RunRecord& record_;
  Stopwatch stopwatch_;
  double trained_here_ = 0;  // seconds, in this process
  double allowed_seconds_ = 0;
};

}  // namespace shardvec
