// One step of logistic regression between input and output rows, for a batch of examples. Kernels see rows and a
// learning rate, and nothing else. Threads may update the same rows at once: see train/intended_race.hpp.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace shardvec {

// Aligned to a cache line, and padded with zeros to a whole number of them.
using Row = float*;

// Each of inputs[first_input, last_input), except inputs[centre], predicts each of the outputs.
struct Example {
  uint32_t first_input;
  uint32_t last_input;
  uint32_t centre;
  uint32_t first_output = 0;
  uint32_t output_count = 0;
  // Bit k is the right answer for output k. From the 64th on, it is 0.
  uint64_t labels = 0;
  // With thinned negatives: the output that no recent example had, or 0 if there is none.
  uint32_t fresh = 0;
};

// Kernels prefetch this many outputs ahead, so that many valid rows must follow the last one used.
inline constexpr size_t kOutputPadding = 32;

// Every example moves the position weights, so they learn at this share of the rate.
inline constexpr float kPositionRate = 0.1F;

// Thinned examples have a multiple of this many outputs.
inline constexpr uint32_t kWindowOutputs = 4;

class Thinning;

struct Batch {
  std::span<const Example> examples;
  std::span<const Row> inputs;
  std::span<const Row> outputs;
  size_t dim = 0;
  float rate = 0;
  // CBOW: the inputs' mean predicts, and its undivided change is added to each of them.
  bool average_inputs = false;
  // How far past the centre lies the first input that is not yet in cache.
  uint32_t input_lead = 0;
  // Room for two rows.
  float* scratch = nullptr;
  // CBOW, if there are any: each input is first multiplied, value by value, by the row for its offset from the centre.
  // The offsets run from -size / 2 up, without 0.
  std::span<const Row> positions = {};
  // One for each input, if there are any. An example first shrinks its centre and its first output by rate times this.
  std::span<const float> decays = {};
  // If skip-gram's negatives are thinned.
  Thinning* thinning = nullptr;
};

// Both return the summed cross-entropy, measured before each step; it is not finite if a dot product was not.
double update(const Batch& batch);
// Written as the formula, one whole example at a time. `update` differs only at second order in the rate.
double update_reference(const Batch& batch);

}  // namespace shardvec
