#include "train/mean_negative.hpp"

#include <algorithm>
#include <cmath>

namespace shardvec {

Thinning MeanNegative::follow(const Batch& batch) {
  // The means' own noise is then small beside a window's, and they still keep up with the model.
  constexpr float kMemory = 256;
  constexpr size_t kExamplesApart = 64;
  float* const mean = row_.data();
  for (size_t at = 0; at < batch.examples.size(); at += kExamplesApart) {
    const Example& example = batch.examples[at];
    const float* const input = batch.inputs[example.first_input + (example.first_input == example.centre ? 1 : 0)];
    const float* const negative = batch.outputs[example.first_output + 1];
    seen_ = std::min(seen_ + 1, kMemory);
    const float share = 1 / seen_;
    float dot = 0;
#pragma omp simd reduction(+ : dot)
    for (size_t d = 0; d < batch.dim; ++d) {
      dot += input[d] * negative[d];
      mean[d] = (1 - share) * mean[d] + share * negative[d];
    }
    thinning_.mean_sigmoid = (1 - share) * thinning_.mean_sigmoid + share / (1 + std::exp(-dot));
  }
  return thinning_;
}

}  // namespace shardvec
