// One worker's private state, and the three steps of a batch: plan it, bind its row numbers to memory, train it.
#pragma once

#include "model/run_record.hpp"
#include "train/composed_inputs.hpp"
#include "train/hot_rows.hpp"
#include "train/planner.hpp"

namespace shardvec {

[[noreturn]] void fail_diverged(const ModelSettings& settings);

// Aligned so that no two workers share a cache line, or the one that is prefetched with it.
class alignas(2 * kCacheLine) Worker {
 public:
  Worker(const Task& task, const Model& model, const RunSettings& run, HotRowPolicy hot);

  void load(uint64_t position);
  const Planner& planner() const { return planner_; }
  // Its input rows are the table's: for a word that is made of several, all of them.
  const Plan& plan(size_t end);
  size_t most_rows(Side side) const { return rows_[side].size(); }

  // To the shared rows, and to this worker's copies of the hot ones.
  void bind_shared();
  // To wherever locate(row number) says.
  template <class Locate>
  void bind(Side side, Locate locate) {
    const std::span<const uint32_t> numbers = plan_.rows[side];
    Row* const rows = rows_[side].data();
    for (size_t at = 0; at < numbers.size(); ++at) rows[at] = locate(numbers[at]);
  }

  // The rate is the schedule's, or that of `least_progress` if it is further on. Throws if training has diverged.
  void train(double least_progress);
  // Flushes the hot rows if they are due. After the last batch, the model holds all that this worker has trained.
  void end_batch(bool is_last);
  // Also picks up whatever else has changed in the model.
  void flush_hot_rows();

  // All three steps, up to that word of the block. Calls after_batch(plan) for each.
  template <class AfterBatch>
  void train_until(size_t end, double least_progress, AfterBatch after_batch) {
    while (planner_.done() < end) {
      plan(end);
      bind_shared();
      train(least_progress);
      end_batch(planner_.done() >= end);
      after_batch(plan_);
    }
  }

  // Of the block in hand.
  const Tally& tally() const { return tally_; }
  uint32_t epoch() const { return task_.schedule.epoch_at(position_); }

 private:
  const Task& task_;
  KernelChoice kernel_;
  Planner planner_;
  std::optional<ComposedInputs> composed_;
  BySide<HotRows> hot_rows_;
  uint32_t batches_to_hold_;
  uint32_t batches_held_ = 0;
  BySide<std::vector<Row>> rows_;
  Matrix scratch_;
  Plan plan_;
  uint64_t position_ = 0;
  double progress_ = 0;
  Tally tally_;
};

}  // namespace shardvec
