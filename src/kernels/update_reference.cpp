#include <cmath>

#include "tiles.hpp"

namespace shardvec {
namespace {

float* floats(Row row) { return reinterpret_cast<float*>(row); }

// With x = input . output: loss = log(1 + e^x) - label x, so each row moves by rate (label - sigmoid(x)) times the
// other.
double update_tile(const Batch& batch, const TileInputs& inputs, const TileOutputs& outputs) {
  double loss = 0;
  std::array<std::array<float, kTileOutputs>, kTileInputs> steps{};
  for (size_t i = 0; i < inputs.count; ++i) {
    for (size_t o = 0; o < outputs.count; ++o) {
      double x = 0;
      for (size_t d = 0; d < batch.dim; ++d) x += double{floats(inputs.rows[i])[d]} * floats(outputs.rows[o])[d];
      const double label = (outputs.labels >> o) & 1;
      loss += std::max(x, 0.0) + std::log1p(std::exp(-std::abs(x))) - label * x;
      steps[i][o] = static_cast<float>(batch.rate * (label - 1 / (1 + std::exp(-x))));
    }
  }
  for (size_t d = 0; d < batch.dim; ++d) {
    std::array<float, kTileOutputs> changes{};
    for (size_t i = 0; i < inputs.count; ++i) {
      float& input = floats(inputs.rows[i])[d];
      for (size_t o = 0; o < outputs.count; ++o) changes[o] += steps[i][o] * input;
      for (size_t o = 0; o < outputs.count; ++o) input += steps[i][o] * floats(outputs.rows[o])[d];
    }
    for (size_t o = 0; o < outputs.count; ++o) floats(outputs.rows[o])[d] += changes[o];
  }
  return loss;
}

double update_outputs(const Batch& batch, const Example& example, const TileInputs& inputs) {
  double loss = 0;
  TileOutputs outputs{};
  for (OutputTiles tiles(batch, example); tiles.next(outputs);) loss += update_tile(batch, inputs, outputs);
  return loss;
}

double update_skipgram(const Batch& batch, const Example& example) {
  double loss = 0;
  TileInputs inputs{};
  for (InputTiles tiles(batch, example); tiles.next(inputs);) loss += update_outputs(batch, example, inputs);
  return loss;
}

double update_cbow(const Batch& batch, const Example& example) {
  const std::span<float> mean(batch.scratch, batch.dim);
  const std::span<float> moved(batch.scratch + batch.dim, batch.dim);
  const auto for_each_value = [&](auto visit) {
    for (uint32_t position = example.first_input; position < example.last_input; ++position) {
      if (position == example.centre) continue;
      for (size_t d = 0; d < batch.dim; ++d) visit(d, floats(batch.inputs[position])[d]);
    }
  };
  std::ranges::fill(mean, 0.0F);
  for_each_value([&](size_t d, float value) { mean[d] += value / static_cast<float>(input_count(example)); });
  std::ranges::copy(mean, moved.begin());
  const double loss = update_outputs(batch, example, {{reinterpret_cast<Row>(moved.data())}, 1});
  for_each_value([&](size_t d, float& value) { value += moved[d] - mean[d]; });
  return loss;
}

}  // namespace

double update_reference(const Batch& batch) {
  double loss = 0;
  for (const Example& example : batch.examples) {
    loss += batch.average_inputs ? update_cbow(batch, example) : update_skipgram(batch, example);
  }
  return loss;
}

}  // namespace shardvec
