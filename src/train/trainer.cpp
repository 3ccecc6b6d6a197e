#include "train/trainer.hpp"

#include <algorithm>

#include "core/parallel.hpp"
#include "exchange/replica_merge.hpp"

namespace shardvec {
namespace {

// The last block of each thread is handed out in this many parts, so that they all finish together.
constexpr uint64_t kTailParts = 8;

// Threads claim work from one counter, once a block, and otherwise wait for each other only over a hot row's lock.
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

std::unique_ptr<Trainer> make_trainer(const Task& task, const Model& model, const RunSettings& run,
                                      Transport& transport) {
  if (transport.ranks() > 1) return make_replica_trainer(task, model, run, transport);
  if (task.settings.deterministic) return make_deterministic_trainer(task, model, run);
  return std::make_unique<LockFreeTrainer>(task, model, run);
}

uint64_t trainer_bytes(const ModelSettings& settings, const RunSettings& run, const Composition& composition,
                       unsigned ranks) {
  constexpr uint64_t kWorkerBytes = uint64_t{3} << 20;
  constexpr uint64_t kCopiedRows = 4096;
  const uint64_t copied_rows = composition.is_plain() ? kCopiedRows : 3 * kCopiedRows;
  const uint64_t words = composition.words();
  // The alias table while it is built, and a Huffman path.
  const uint64_t table_bytes = words * (settings.hierarchical_softmax ? 200 : 24);
  const uint64_t row_bytes = Table::row_bytes_for(settings.dim);
  const uint64_t rows = std::max<uint64_t>(words * settings.outputs_per_word(), composition.rows());
  if (settings.deterministic) {
    return table_bytes +
           settings.logical_workers * (kWorkerBytes + rows / 2 + std::min(copied_rows, 2 * rows) * row_bytes);
  }
  const uint64_t hot_bytes =
      4 * std::min<uint64_t>(run.hot_rows.value_or(run.threads > 1 ? kMostHotRows : 0), rows) * row_bytes;
  return table_bytes + run.threads * (kWorkerBytes + hot_bytes) +
         (ranks > 1 ? ReplicaMerge::bytes_needed(rows, settings.dim, ranks) : 0);
}

}  // namespace shardvec
