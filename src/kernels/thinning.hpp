// Fewer of skip-gram's negatives do the work of all, with the same expected step: each counts `weight` times, and only
// an example's first output is a right answer. Most of the noise that this adds is in the part of a step that is the
// same for any negative, so the inputs take that part from a running mean of the negatives instead: a control variate.
#pragma once

#include <algorithm>
#include <cmath>
#include <numeric>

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
    mean_sigmoid_ = 0;
    examples_ = samples_ = 0;
  }

  // Before each example. It follows fresh negatives alone, which also undoes what their reuse takes from a step: a row
  // in use has just been pushed away from the inputs.
  [[gnu::always_inline]] void follow(const Batch& batch, const Example& example) {
    constexpr uint32_t kExamplesApart = 16;
    constexpr uint32_t kMemory = 64;
    if (++examples_ < std::min(kExamplesApart, samples_) || example.fresh == 0) return;
    examples_ = 0;
    const float* const negative = batch.outputs[example.first_output + example.fresh];
    const float* const input = batch.inputs[example.first_input + (example.first_input == example.centre ? 1 : 0)];
    float* const mean = mean_negative_.data();
    samples_ = std::min(samples_ + 1, kMemory);
    const float share = 1 / static_cast<float>(samples_);
    const size_t width = mean_negative_.stride();
    for (size_t d = 0; d < width; ++d) mean[d] = (1 - share) * mean[d] + share * negative[d];
    const float logit = std::transform_reduce(input, input + width, negative, 0.0F);
    mean_sigmoid_ += share * (1 / (1 + std::exp(-logit)) - mean_sigmoid_);
  }

 private:
  Matrix mean_negative_;
  float weight_;
  float mean_sigmoid_ = 0;
  uint32_t examples_ = 0;  // since the last sample
  uint32_t samples_ = 0;
};

// What update() runs for a batch that has one.
double update_thinned(const Batch& batch);

}  // namespace shardvec
