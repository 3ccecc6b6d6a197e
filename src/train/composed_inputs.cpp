#include "train/composed_inputs.hpp"

#include <algorithm>

namespace shardvec {
namespace {

// Words that share a row do not see each other's changes within this many centres.
constexpr uint32_t kCentresAtOnce = 64;

}  // namespace

ComposedInputs::ComposedInputs(const Model& model, uint32_t window)
    : composition_(model.composition),
      trained_(kCentresAtOnce + 2 * window, model.dim()),
      untrained_(trained_.rows(), model.dim()) {}

std::span<const uint32_t> ComposedInputs::expand(std::span<const uint32_t> words) {
  words_ = words;
  rows_.clear();
  first_rows_.clear();
  for (const uint32_t word : words) {
    first_rows_.push_back(rows_.size());
    for (const Composition::Part part : composition_.parts(word)) rows_.push_back(part.row);
  }
  return rows_;
}

double ComposedInputs::train(Batch batch, double (*kernel)(const Batch&)) {
  const std::span<const Row> addresses = batch.inputs;
  inputs_.assign(words_.size(), trained_.data());
  batch.inputs = inputs_;
  double loss = 0;
  for (std::span<const Example> rest = batch.examples; !rest.empty(); rest = rest.subspan(batch.examples.size())) {
    batch.examples = {rest.begin(),
                      std::ranges::lower_bound(rest, rest[0].centre + kCentresAtOnce, {}, &Example::centre)};
    const uint32_t first = std::ranges::min(batch.examples, {}, &Example::first_input).first_input;
    const uint32_t last = std::ranges::max(batch.examples, {}, &Example::last_input).last_input;
    for (uint32_t at = first; at < last; ++at) {
      const std::span<float> sum = untrained_.row(at - first);
      std::ranges::fill(sum, 0.0F);
      const Row* row = &addresses[first_rows_[at]];
      for (const Composition::Part part : composition_.parts(words_[at])) add_scaled(sum, *row++, part.weight);
      inputs_[at] = trained_.row(at - first).data();
      std::ranges::copy(sum, inputs_[at]);
    }
    loss += kernel(batch);
    for (uint32_t at = first; at < last; ++at) {
      add_scaled(trained_.row(at - first), untrained_.row(at - first).data(), -1);
      for (const Row row : addresses.subspan(first_rows_[at], composition_.parts(words_[at]).size()))
        add_scaled({row, batch.dim}, inputs_[at], 1);
    }
  }
  return loss;
}

}  // namespace shardvec
