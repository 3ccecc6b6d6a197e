// How far a run has come: with the weights, all that a checkpoint holds.
#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

namespace shardvec {

struct Tally {
  double loss = 0;
  uint64_t predictions = 0;
  uint64_t dot_products = 0;
  uint64_t tokens = 0;

  Tally& operator+=(const Tally& other) {
    loss += other.loss;
    predictions += other.predictions;
    dot_products += other.dot_products;
    tokens += other.tokens;
    return *this;
  }

  // A multiply and an add for each dimension, in the dot product and in the step of each side.
  double operations(size_t dim) const { return 6 * static_cast<double>(dim) * static_cast<double>(dot_products); }
  double mean_loss() const { return predictions == 0 ? 0 : loss / static_cast<double>(predictions); }
};

struct TrainState {
  // Every position before this one is done, and none after it.
  uint64_t position = 0;
  std::vector<Tally> epochs;

  void add(const std::vector<Tally>& more) {
    for (size_t epoch = 0; epoch < more.size(); ++epoch) epochs[epoch] += more[epoch];
  }

  Tally total() const {
    Tally sum;
    for (const Tally& epoch : epochs) sum += epoch;
    return sum;
  }
};

// What must be equal for a run to carry on from a checkpoint: names, as a message shows them, and values.
using Identity = std::vector<std::pair<std::string, std::string>>;

struct RunRecord {
  Identity identity;
  uint64_t positions = 0;  // in one run's schedule
  uint32_t member = 0;     // of an ensemble
  TrainState state;        // its tallies add up over the members
  double seconds = 0;
  uint32_t resumes = 0;

  // In runs: 1.5 is half way through an ensemble's second.
  double share_done(uint64_t position) const {
    return member + static_cast<double>(position) / static_cast<double>(positions);
  }
};

}  // namespace shardvec
