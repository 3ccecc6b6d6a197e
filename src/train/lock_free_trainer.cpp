// Threads claim positions from one counter, once a block, and otherwise never wait for each other.
#include <algorithm>

#include "core/parallel.hpp"
#include "train/trainer.hpp"

namespace shardvec {
namespace {

class LockFreeTrainer : public Trainer {
 public:
  // With more threads than blocks, whole epochs would run side by side, and out of the order of their rates.
  LockFreeTrainer(const Task& task, const Model& model, const RunSettings& run)
      : task_(task), model_(model), run_(run), workers_(std::min<size_t>(run.threads, task.pack.blocks().size())) {}

  void run(TrainState& state, const TrainControl& control) override {
    const uint64_t positions = task_.schedule.positions();
    const auto threads = static_cast<unsigned>(workers_.size());
    std::atomic<uint64_t> next = state.position;
    std::vector<std::vector<Tally>> tallies(threads, std::vector<Tally>(state.epochs.size()));
    FirstFailure failure;
#pragma omp parallel num_threads(threads)
    failure.guard([&] {
      const unsigned thread = thread_number();
      // Made by its own thread, so that its memory is local.
      if (!workers_[thread])
        workers_[thread] = std::make_unique<Worker>(task_, model_, run_, hot_row_policy(run_, task_.pack));
      Worker& worker = *workers_[thread];
      do {
        const uint64_t position = next.fetch_add(1, std::memory_order_relaxed);
        if (position >= positions) break;
        worker.planner().read_ahead(position + uint64_t{kReadAheadTurns} * threads);
        worker.load(position);
        worker.train_until(worker.planner().size(), control.least_progress(), [](const Plan&) {});
        tallies[thread][worker.epoch()] += worker.tally();
        if (thread == 0) control.observe(position + 1, worker.tally());
      } while (!failure.failed() && !control.should_pause());
    });
    failure.rethrow();
    state.position = std::min(next.load(), positions);
    for (const std::vector<Tally>& epochs : tallies) {
      for (size_t epoch = 0; epoch < epochs.size(); ++epoch) state.epochs[epoch] += epochs[epoch];
    }
  }

 private:
  const Task& task_;
  const Model& model_;
  const RunSettings& run_;
  std::vector<std::unique_ptr<Worker>> workers_;
};

}  // namespace

std::unique_ptr<Trainer> make_lock_free_trainer(const Task& task, const Model& model, const RunSettings& run) {
  return std::make_unique<LockFreeTrainer>(task, model, run);
}

}  // namespace shardvec
