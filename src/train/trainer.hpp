// Drives workers over the schedule. A trainer stops only where the model and the state are all there is to save.
#pragma once

#include <functional>
#include <memory>

#include "exchange/transport.hpp"
#include "train/worker.hpp"

namespace shardvec {

// A worker asks the disk for the block that it is likely to get this many turns later.
inline constexpr unsigned kReadAheadTurns = 4;

// Any thread may call the first two.
struct TrainControl {
  std::function<bool()> should_pause = [] { return false; };
  // Hurries the learning rate along, for a run that is short of time.
  std::function<double()> least_progress = [] { return 0.0; };
  // Called by one thread, with the positions handed out so far and the tally of a recent block.
  std::function<void(uint64_t position, const Tally& recent)> observe = [](uint64_t, const Tally&) {};
};

class Trainer {
 public:
  virtual ~Trainer() = default;
  // Trains at least one position, and goes on until the schedule ends or a pause is asked for.
  virtual void run(TrainState& state, const TrainControl& control) = 0;
  // The most that a thread keeps private copies of, in one table.
  virtual uint32_t hot_rows() const { return 0; }
};

// How much the deterministic trainer's workers may train apart, between two merges.
struct RoundShape {
  size_t workers;
  size_t words;  // for each
  // The busiest rows are contested in every round, so each worker holds its copies of them for several.
  size_t held_rows = 0;
  size_t held_rounds = 1;
};

// Follows from the corpus and the model's settings alone, since it changes the result.
RoundShape shape_of_rounds(const Task& task);

// Each borrows its arguments.
std::unique_ptr<Trainer> make_deterministic_trainer(const Task& task, const Model& model, const RunSettings& run);
// Every rank calls this, and then `run`, with equal models and states. They are equal again when `run` returns.
std::unique_ptr<Trainer> make_replica_trainer(const Task& task, const Model& model, const RunSettings& run,
                                              Transport& transport);

// One of those, or else the lock-free trainer, as the settings and the ranks call for.
std::unique_ptr<Trainer> make_trainer(const Task& task, const Model& model, const RunSettings& run,
                                      Transport& transport);

// Collective. Adds every rank's tallies to the totals, epoch by epoch.
void add_ranks_tallies(Transport& transport, std::span<const Tally> mine, std::span<Tally> totals);

// What a trainer needs besides the model: an upper estimate.
uint64_t trainer_bytes(const ModelSettings& settings, const RunSettings& run, const Composition& composition,
                       unsigned ranks);

}  // namespace shardvec
