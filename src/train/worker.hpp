// One worker's private state, and the three steps of a batch: plan it, bind its row numbers to memory, train it.
#pragma once

#include <functional>

#include "kernels/thinning.hpp"
#include "model/run_record.hpp"
#include "train/composed_inputs.hpp"
#include "train/hot_rows.hpp"
#include "train/planner.hpp"
#include "train/run_settings.hpp"

namespace shardvec {

[[noreturn]] void fail_diverged(const ModelSettings& settings);

// Aligned so that no two workers share a cache line, or the one that is prefetched with it.
class alignas(2 * kCacheLine) Worker {
 public:
  Worker(const Task& task, const Model& model, const RunSettings& run, const HotTables& hot, unsigned number);

  // A place is a position, and with a fraction, that share of the way through its block.
  void load(double place);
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
  // Flushes those of the hot rows that are due.
  void end_batch();
  // The model then holds all that this worker has trained, and its copies whatever else has changed there.
  void flush_hot_rows();

  // All the steps, from one place to another, and then a flush. Calls after_batch(plan) for each batch.
  void train_between(double begin, double end, double least_progress, std::span<Tally> epochs,
                     const std::function<void(const Plan&)>& after_batch = {});

  // Of the block in hand, or of the part that was trained last.
  const Tally& tally() const { return tally_; }
  uint32_t epoch() const { return task_.schedule.epoch_at(position_); }

 private:
  size_t word_at(double place) const;

  const Task& task_;
  KernelChoice kernel_;
  Planner planner_;
  std::optional<ComposedInputs> composed_;
  std::optional<Thinning> thinning_;
  BySide<HotRows> hot_rows_;
  uint32_t batches_held_ = 0;
  BySide<std::vector<Row>> rows_;
  std::vector<float> decays_;
  Matrix scratch_;
  Plan plan_;
  uint64_t position_ = 0;
  double place_ = 0;
  double progress_ = 0;
  Tally tally_;
};

}  // namespace shardvec
