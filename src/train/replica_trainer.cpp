// The ranks divide each step of the schedule by their speeds, and each rank's threads divide its share. Within a rank
// they train lock-free, and meet only to move the exchange of rows along, whose messages travel while they train.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/hooks.hpp"
#include "core/parallel.hpp"
#include "exchange/replica_merge.hpp"
#include "train/trainer.hpp"

namespace shardvec {
namespace {

// A run gets a least number of exchanges however short it is; more replicas drift further apart, and need more. A long
// run gets as many as fit without taking much of its time.
double tokens_between_merges(const Task& task, const RunSettings& run, unsigned ranks, double lanes) {
  const double exchanges = std::min(50.0 * ranks, 1600.0);
  constexpr double kFewestTokens = 1000;
  constexpr double kMostTokensForThread = 500'000;
  if (run.merge_every) return static_cast<double>(*run.merge_every);
  const double tokens = static_cast<double>(task.schedule.positions()) * task.pack.tokens_in_block();
  return std::clamp(tokens / ranks / exchanges, kFewestTokens, kMostTokensForThread * lanes / ranks);
}

class ReplicaTrainer : public Trainer {
 public:
  ReplicaTrainer(const Task& task, const Model& model, const RunSettings& run, Transport& transport)
      : task_(task),
        transport_(transport),
        merge_(model, transport, run.threads, ReplicaMerge::frequent_rows_for(transport.ranks())),
        workers_(run.threads),
        shares_(transport.gather(run.threads)),
        lanes_(std::reduce(shares_.begin(), shares_.end())),
        mean_gap_(tokens_between_merges(task, run, transport.ranks(), lanes_) * transport.ranks() /
                  task.pack.tokens_in_block() / 2),
        hot_(hot_tables(task, model, run, std::min(mean_gap_ / lanes_, 1.0))),
        is_even_(run.merge_every.has_value()) {
    parallel_for(run.threads, run.threads, [&](size_t lane) {
      workers_[lane] = std::make_unique<Worker>(task, model, run, hot_, static_cast<unsigned>(lane));
    });
    for (double& share : shares_) share /= lanes_;
    // A block that two lanes divide is decoded twice, so steps are long. Shares and pauses change only between them.
    constexpr double kFewestSteps = 64;
    constexpr double kMostBlocksForLane = 8;
    step_ = static_cast<uint64_t>(
        lanes_ * std::floor(std::clamp(static_cast<double>(task.schedule.positions()) / lanes_ / kFewestSteps, 1.0,
                                       kMostBlocksForLane)));
  }

  uint32_t hot_rows() const override { return most_rows(hot_); }

  void run(TrainState& state, const TrainControl& control) override {
    const uint64_t positions = task_.schedule.positions();
    tallies_.assign(workers_.size(), std::vector<Tally>(state.epochs.size()));
    next_advance_ = advance_after(static_cast<double>(state.position));
    send_news(false, 0);
    for (bool pauses = false; state.position < positions && !pauses;) {
      const uint64_t end = std::min(state.position + step_, positions);
      const double speed = train_step(static_cast<double>(state.position), static_cast<double>(end), control);
      state.position = end;
      control.observe(end, workers_.front()->tally());
      pauses = take_news();
      send_news(control.should_pause(), speed);
    }
    transport_.finish_sum();
    merge_.settle();
    has_advanced_ = true;
    TrainState mine{.epochs = std::vector<Tally>(state.epochs.size())};
    for (const std::vector<Tally>& epochs : tallies_) mine.add(epochs);
    add_ranks_tallies(transport_, mine.epochs, state.epochs);
  }

 private:
  // News is read a step after it is sent, so that no rank waits for it.
  void send_news(bool wants_pause, double speed) {
    news_.assign(shares_.size() + 1, 0);
    news_[transport_.rank()] = speed;
    news_.back() = wants_pause ? 1 : 0;
    transport_.start_sum(news_);
  }

  // Returns whether any rank wants to pause.
  bool take_news() {
    constexpr double kWeightOfNews = 0.25;
    transport_.finish_sum();
    const std::span<const double> speeds = std::span(news_).first(shares_.size());
    if (std::ranges::min(speeds) > 0) {
      const double all = std::accumulate(speeds.begin(), speeds.end(), 0.0);
      // Whole numbers, so that ranks whose processors round differently still agree.
      for (size_t rank = 0; rank < shares_.size(); ++rank)
        shares_[rank] = std::ceil(std::lerp(shares_[rank], speeds[rank] / all, kWeightOfNews) * 0x1p20) * 0x1p-20;
    }
    return news_.back() > 0;
  }

  // Replicas drift apart faster while the learning rate is high, so the exchanges crowd the start.
  double advance_after(double place) const {
    const double done = place / static_cast<double>(task_.schedule.positions());
    const double density = 1.5 * std::sqrt(std::max(1 - done, 0.05));
    return place + (is_even_ ? mean_gap_ : mean_gap_ / density);
  }

  // Where each of this rank's lanes begins, and last where they end.
  std::vector<double> lane_bounds(double begin, double end) const {
    const auto bound = [&](unsigned rank) {
      return std::lerp(begin, end,
                       std::accumulate(shares_.begin(), shares_.begin() + rank, 0.0) /
                           std::accumulate(shares_.begin(), shares_.end(), 0.0));
    };
    std::vector<double> bounds;
    for (size_t lane = 0; lane <= workers_.size(); ++lane) {
      bounds.push_back(std::lerp(bound(transport_.rank()), bound(transport_.rank() + 1),
                                 static_cast<double>(lane) / static_cast<double>(workers_.size())));
    }
    return bounds;
  }

  // Returns this rank's speed, in positions a second.
  double train_step(double begin, double end, const TrainControl& control) {
    const std::vector<double> bounds = lane_bounds(begin, end);
    const double least_progress = control.least_progress();
    const std::function<void(const Plan&)> after_batch = [&](const Plan& plan) {
      for (const Side side : kSides) merge_.note_touched(side, plan.rows[side]);
      if (thread_number() == 0) transport_.poll();
    };
    double seconds = 0;
    for (double place = begin; place < end;) {
      const double until = std::min(next_advance_, end);
      const Stopwatch stopwatch;
      parallel_for(workers_.size(), static_cast<unsigned>(workers_.size()), [&](size_t lane) {
        const auto own = [&](double of_step) {
          return std::lerp(bounds[lane], bounds[lane + 1], (of_step - begin) / (end - begin));
        };
        Worker& worker = *workers_[lane];
        if (has_advanced_) worker.flush_hot_rows();
        if (place == begin) {
          for (auto position = static_cast<uint64_t>(bounds[lane]); static_cast<double>(position) < bounds[lane + 1];)
            worker.planner().read_ahead(step_ + position++);
        }
        worker.train_between(own(place), own(until), least_progress, tallies_[lane], after_batch);
      });
      seconds += stopwatch.seconds();
      has_advanced_ = until == next_advance_;
      if (has_advanced_) {
        merge_.advance();
        next_advance_ = advance_after(until);
      }
      place = until;
    }
    return (bounds.back() - bounds.front()) / seconds;
  }

  const Task& task_;
  Transport& transport_;
  ReplicaMerge merge_;
  std::vector<std::unique_ptr<Worker>> workers_;
  std::vector<std::vector<Tally>> tallies_;  // by lane and epoch
  std::vector<double> shares_;               // of a step, by rank
  // Each rank's speed, and then the votes to pause.
  std::vector<double> news_;
  double lanes_;  // of all ranks
  // These three count positions.
  uint64_t step_ = 0;
  double mean_gap_;
  double next_advance_ = 0;
  HotTables hot_;
  bool is_even_;
  // The workers' copies of hot rows are out of date.
  bool has_advanced_ = false;
};

}  // namespace

void add_ranks_tallies(Transport& transport, std::span<const Tally> mine, std::span<Tally> totals) {
  std::vector<double> values;
  for (const Tally& tally : mine) {
    values.push_back(tally.loss);
    for (const uint64_t count : {tally.predictions, tally.dot_products, tally.tokens})
      values.push_back(static_cast<double>(count));
  }
  transport.sum(values);
  for (size_t epoch = 0; epoch < totals.size(); ++epoch) {
    const auto count = [&](size_t field) { return static_cast<uint64_t>(values[4 * epoch + field]); };
    totals[epoch] += {values[4 * epoch], count(1), count(2), count(3)};
  }
}

std::unique_ptr<Trainer> make_replica_trainer(const Task& task, const Model& model, const RunSettings& run,
                                              Transport& transport) {
  return std::make_unique<ReplicaTrainer>(task, model, run, transport);
}

}  // namespace shardvec
