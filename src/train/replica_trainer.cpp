// Each thread of each rank takes one block a step. Within a rank they train lock-free, and they meet only to move the
// exchange of rows along, whose messages travel while they train.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/parallel.hpp"
#include "exchange/replica_merge.hpp"
#include "train/trainer.hpp"

namespace shardvec {
namespace {

// A vote on whether to pause is counted this many steps after it is cast, so that no rank waits for a slower one.
constexpr uint64_t kStepsPerVote = 4;

// A run gets a least number of exchanges however short it is; more replicas drift further apart, and need more. A long
// run gets as many as fit without taking much of its time.
double tokens_between_merges(const Task& task, const RunSettings& run, unsigned ranks, uint64_t lanes) {
  const double exchanges = std::min(50.0 * ranks, 200.0);
  constexpr double kFewestTokens = 1000;
  constexpr double kMostTokensForThread = 500'000;
  if (run.merge_every) return static_cast<double>(*run.merge_every);
  const double tokens = static_cast<double>(task.pack.totals().tokens) * task.settings.epochs;
  return std::clamp(tokens / ranks / exchanges, kFewestTokens,
                    kMostTokensForThread * static_cast<double>(lanes) / ranks);
}

class ReplicaTrainer : public Trainer {
 public:
  ReplicaTrainer(const Task& task, const Model& model, const RunSettings& run, Transport& transport)
      : task_(task),
        transport_(transport),
        merge_(model, transport, run.threads, ReplicaMerge::frequent_rows_for(transport.ranks())),
        workers_(run.threads) {
    parallel_for(run.threads, run.threads, [&](size_t lane) {
      workers_[lane] = std::make_unique<Worker>(task, model, run, hot_row_policy(run, task.pack));
    });
    const std::vector<double> threads = transport.gather(run.threads);
    first_lane_ = static_cast<uint64_t>(std::accumulate(threads.begin(), threads.begin() + transport.rank(), 0.0));
    lanes_ = static_cast<uint64_t>(std::accumulate(threads.begin(), threads.end(), 0.0));

    const double block_tokens =
        static_cast<double>(task.pack.totals().tokens) / static_cast<double>(task.pack.blocks().size());
    const double step_tokens = block_tokens * static_cast<double>(lanes_) / transport.ranks();
    const double advances_per_step = 2 * step_tokens / tokens_between_merges(task, run, transport.ranks(), lanes_);
    // At least eight, so that advances can fall near where they are wanted.
    slices_ = static_cast<uint64_t>(std::clamp(std::ceil(advances_per_step), 1.0, std::max(1.0, block_tokens)));
    slices_ *= divide_up(8, slices_);
    slices_per_advance_ =
        static_cast<uint64_t>(std::max(1.0, std::round(static_cast<double>(slices_) / advances_per_step)));
  }

  void run(TrainState& state, const TrainControl& control) override {
    const uint64_t positions = task_.schedule.positions();
    std::vector<Tally> tallies(state.epochs.size());
    cast_vote(false);
    for (uint64_t step = 1; state.position < positions; ++step) {
      const uint64_t first = std::min(state.position + first_lane_, positions);
      const auto active = std::span(workers_).first(std::min<uint64_t>(workers_.size(), positions - first));
      train_blocks(active, first, control.least_progress());
      for (const auto& worker : active) tallies[worker->epoch()] += worker->tally();
      state.position = std::min(state.position + lanes_, positions);
      if (!active.empty()) control.observe(state.position, active.front()->tally());
      if (step % kStepsPerVote != 0) continue;
      transport_.finish_sum();
      if (votes_ > 0) break;
      cast_vote(control.should_pause());
    }
    transport_.finish_sum();
    merge_.settle();
    add_over_ranks(tallies, state.epochs);
  }

 private:
  void cast_vote(bool to_pause) {
    votes_ = to_pause ? 1 : 0;
    transport_.start_sum({&votes_, 1});
  }

  void train_blocks(std::span<std::unique_ptr<Worker>> active, uint64_t first_position, double least_progress) {
    for (uint64_t done = 0; done < slices_;) {
      const uint64_t until = std::min(slices_, done + slices_per_advance_ - slices_since_advance_);
      parallel_for(active.size(), static_cast<unsigned>(workers_.size()), [&](size_t lane) {
        Worker& worker = *active[lane];
        if (slices_since_advance_ == 0) worker.flush_hot_rows();
        if (done == 0) {
          worker.planner().read_ahead(first_position + lane + kReadAheadTurns * lanes_);
          worker.load(first_position + lane);
        }
        worker.train_until(worker.planner().size() * until / slices_, least_progress, [&](const Plan& plan) {
          for (const Side side : kSides) merge_.note_touched(side, plan.rows[side]);
          if (thread_number() == 0) transport_.poll();
        });
      });
      slices_since_advance_ = (slices_since_advance_ + until - done) % slices_per_advance_;
      if (slices_since_advance_ == 0) merge_.advance();
      done = until;
    }
  }

  void add_over_ranks(const std::vector<Tally>& mine, std::vector<Tally>& totals) {
    std::vector<double> values;
    for (const Tally& tally : mine) {
      values.push_back(tally.loss);
      for (const uint64_t count : {tally.predictions, tally.dot_products, tally.tokens})
        values.push_back(static_cast<double>(count));
    }
    transport_.sum(values);
    for (size_t epoch = 0; epoch < totals.size(); ++epoch) {
      const auto count = [&](size_t field) { return static_cast<uint64_t>(values[4 * epoch + field]); };
      totals[epoch] += {values[4 * epoch], count(1), count(2), count(3)};
    }
  }

  const Task& task_;
  Transport& transport_;
  ReplicaMerge merge_;
  std::vector<std::unique_ptr<Worker>> workers_;
  double votes_ = 0;
  uint64_t first_lane_ = 0;
  uint64_t lanes_ = 0;
  // Every block is cut into the same number of slices, so that all ranks advance the exchange equally often.
  uint64_t slices_ = 1;
  uint64_t slices_per_advance_ = 1;
  uint64_t slices_since_advance_ = 0;
};

}  // namespace

std::unique_ptr<Trainer> make_replica_trainer(const Task& task, const Model& model, const RunSettings& run,
                                              Transport& transport) {
  return std::make_unique<ReplicaTrainer>(task, model, run, transport);
}

}  // namespace shardvec
