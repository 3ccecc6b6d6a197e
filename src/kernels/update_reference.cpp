#include <algorithm>
#include <cmath>
#include <vector>

#include "kernels/thinning.hpp"
#include "kernels/update.hpp"

namespace shardvec {
namespace {

using Values = std::vector<double>;

Values read(const float* row, size_t dim) { return {row, row + dim}; }

void add(Row row, double factor, const Values& values) {
  for (size_t d = 0; d < values.size(); ++d) row[d] += static_cast<float>(factor * values[d]);
}

Values times(Values values, const Values& factors) {
  for (size_t d = 0; d < values.size(); ++d) values[d] *= factors[d];
  return values;
}

Values mean_of(const std::vector<Values>& rows) {
  Values mean(rows.front().size());
  for (const Values& row : rows) {
    for (size_t d = 0; d < mean.size(); ++d) mean[d] += row[d] / static_cast<double>(rows.size());
  }
  return mean;
}

struct Input {
  Row row;
  Row weight_row;  // if there is one
  Values values;
  Values weights;
};

// With x = input . output, the loss is log(1 + e^x) - label x. So each of the two rows moves by
// rate (label - sigmoid(x)) times the other, as it was before the example. An input and its weights likewise.
double update_example(const Batch& batch, const Example& example) {
  if (!batch.decays.empty()) {
    const double lost = std::min(batch.rate * batch.decays[example.centre], 1.0F);
    for (const Row row : {batch.inputs[example.centre], batch.outputs[example.first_output]})
      add(row, -lost, read(row, batch.dim));
  }
  if (batch.thinning != nullptr) batch.thinning->follow(batch, example);
  std::vector<Input> context;
  std::vector<Values> inputs;
  for (uint32_t position = example.first_input; position < example.last_input; ++position) {
    if (position == example.centre) continue;
    const size_t offset = batch.positions.size() / 2 + position - example.centre - (position > example.centre ? 1 : 0);
    const Row weights = batch.positions.empty() ? nullptr : batch.positions[offset];
    context.push_back({batch.inputs[position], weights, read(batch.inputs[position], batch.dim),
                       weights != nullptr ? read(weights, batch.dim) : Values(batch.dim, 1)});
    inputs.push_back(times(context.back().values, context.back().weights));
  }
  if (batch.average_inputs) inputs = {mean_of(inputs)};
  const std::span<const Row> output_rows = batch.outputs.subspan(example.first_output, example.output_count);
  std::vector<Values> outputs;
  for (const Row row : output_rows) outputs.push_back(read(row, batch.dim));

  double loss = 0;
  for (size_t i = 0; i < inputs.size(); ++i) {
    for (size_t o = 0; o < outputs.size(); ++o) {
      double x = 0;
      for (size_t d = 0; d < batch.dim; ++d) x += inputs[i][d] * outputs[o][d];
      const double label = o < 64 && (example.labels >> o & 1) != 0 ? 1 : 0;
      const bool is_thinned = batch.thinning != nullptr && label == 0;
      const double weight = is_thinned ? batch.thinning->weight() : 1;
      loss += weight * (std::max(x, 0.0) + std::log1p(std::exp(-std::abs(x))) - label * x);
      if (is_thinned) {
        const double usual_step = batch.rate * batch.thinning->usual_step();
        add(context[i].row, usual_step, outputs[o]);
        add(context[i].row, -usual_step, read(batch.thinning->mean_negative(), batch.dim));
      }
      const double step = weight * batch.rate * (label - 1 / (1 + std::exp(-x)));
      add(output_rows[o], step, inputs[i]);
      for (const Input& input : batch.average_inputs ? std::span(context) : std::span(context).subspan(i, 1)) {
        add(input.row, step, times(outputs[o], input.weights));
        if (input.weight_row != nullptr) add(input.weight_row, step * kPositionRate, times(outputs[o], input.values));
      }
    }
  }
  return loss;
}

}  // namespace

double update_reference(const Batch& batch) {
  double loss = 0;
  for (const Example& example : batch.examples) loss += update_example(batch, example);
  return loss;
}

}  // namespace shardvec
