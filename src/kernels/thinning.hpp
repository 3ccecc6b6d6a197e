// Fewer of skip-gram's negatives do the work of all, with the same expected step: each counts `weight` times, and only
// an example's first output is a right answer. Most of the noise that this adds is in the part of a step that is the
// same for any negative, so the inputs take that part from a running mean of the negatives instead: a control variate.
#pragma once

#include <algorithm>
#include <cmath>

#include "core/matrix.hpp"
#include "kernels/update.hpp"

namespace shardvec {

// Belongs to one worker.
class Thinning {
 public:
  Thinning(size_t dim, float weight) : mean_negative_(1, dim), weight_(weight) {}

  float weight() const { return weight_; }
  // The size of a negative's step, at a rate of 1.
  float usual_step() const { return weight_ * mean_sigmoid_; }
  const float* mean_negative() const { return mean_negative_.data(); }

  // So that what follows does not depend on what the worker trained before.
  void forget() {
    mean_sigmoid_ = samples_ = 0;
    examples_ = 0;
  }

  // After each example, while its rows are in cache. The means must be of the last few hundred at most: with few words
  // the rows move fast, and a mean that lags sets them swinging.
  [[gnu::always_inline]] void follow(const Batch& batch, const Example& example) {
    constexpr uint32_t kExamplesApart = 8;
    constexpr float kMemory = 16;
    if (examples_++ % kExamplesApart != 0 && examples_ > kExamplesApart) return;
    static_assert(kWindowOutputs == 4);
    const float* const first = batch.outputs[example.first_output + 1];
    const float* const second = batch.outputs[example.first_output + 2];
    const float* const third = batch.outputs[example.first_output + 3];
    const float* const input = batch.inputs[example.first_input + (example.first_input == example.centre ? 1 : 0)];
    float* const mean = mean_negative_.data();
    samples_ = std::min(samples_ + 1, kMemory);
    const float share = 1 / samples_;
    const size_t width = mean_negative_.stride();
    float dot = 0;
#pragma omp simd reduction(+ : dot)
    for (size_t d = 0; d < width; ++d) {
      dot += input[d] * first[d];
      mean[d] = (1 - share) * mean[d] + share / 3 * (first[d] + second[d] + third[d]);
    }
    mean_sigmoid_ += share * (1 / (1 + std::exp(-dot)) - mean_sigmoid_);
  }

 private:
  Matrix mean_negative_;
  float weight_;
  float mean_sigmoid_ = 0;
  uint32_t examples_ = 0;
  float samples_ = 0;
};

// What update() runs for a batch that has one.
double update_thinned(const Batch& batch);

}  // namespace shardvec
