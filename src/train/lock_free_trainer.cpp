// Threads claim work from one counter, once a block, and otherwise wait for each other only over a hot row's lock.
#include <algorithm>

#include "core/parallel.hpp"
#include "train/hot_row_choice.hpp"
#include "train/trainer.hpp"

namespace shardvec {
namespace {

// The last block of each thread is handed out in this many parts, so that they all finish together.
constexpr uint64_t kTailParts = 8;

class LockFreeTrainer : public Trainer {
 public:
  // With more threads than blocks, whole epochs would run side by side, and out of the order of their rates.
  LockFreeTrainer(const Task& task, const Model& model, const RunSettings& run)
      : task_(task),
        model_(model),
        run_(run),
        hot_(hot_tables(task, model, run)),
        workers_(std::min<size_t>(run.threads, task.pack.blocks().size())) {}

  uint32_t hot_rows() const override { return most_rows(hot_); }

  void run(TrainState& state, const TrainControl& control) override {
    const uint64_t positions = task_.schedule.positions();
    const auto threads = static_cast<unsigned>(workers_.size());
    const uint64_t in_tail = threads > 1 ? std::min<uint64_t>(threads, positions - state.position) : 0;
    const uint64_t tail = positions - in_tail;
    std::atomic<uint64_t> next = state.position;
    std::vector<std::vector<Tally>> tallies(threads, std::vector<Tally>(state.epochs.size()));
    FirstFailure failure;
#pragma omp parallel num_threads(threads)
    failure.guard([&] {
      const unsigned thread = thread_number();
      // Made by its own thread, so that its memory is local.
      if (!workers_[thread]) workers_[thread] = std::make_unique<Worker>(task_, model_, run_, hot_, thread);
      Worker& worker = *workers_[thread];
      uint64_t turn = 0;
      // A run pauses only between whole blocks, so a tail that has begun is finished.
      do {
        turn = next.fetch_add(1, std::memory_order_relaxed);
        if (turn >= tail + in_tail * kTailParts) break;
        const uint64_t position = turn < tail ? turn : tail + (turn - tail) % in_tail;
        const uint64_t part = turn < tail ? 0 : (turn - tail) / in_tail;
        const double length = turn < tail ? 1 : 1.0 / kTailParts;
        const double begin = static_cast<double>(position) + static_cast<double>(part) * length;
        worker.planner().read_ahead(position + uint64_t{kReadAheadTurns} * threads);
        worker.train_between(begin, begin + length, control.least_progress(), tallies[thread]);
        if (thread == 0 && turn < tail) control.observe(std::min(next.load(), tail), worker.tally());
      } while (!failure.failed() && (turn >= tail || !control.should_pause()));
    });
    failure.rethrow();
    state.position = next > tail ? positions : next.load();
    for (const std::vector<Tally>& epochs : tallies) state.add(epochs);
    if (state.position == positions) control.observe(positions, state.epochs.back());
  }

 private:
  const Task& task_;
  const Model& model_;
  const RunSettings& run_;
  HotTables hot_;
  std::vector<std::unique_ptr<Worker>> workers_;
};

}  // namespace

std::unique_ptr<Trainer> make_lock_free_trainer(const Task& task, const Model& model, const RunSettings& run) {
  return std::make_unique<LockFreeTrainer>(task, model, run);
}

}  // namespace shardvec
