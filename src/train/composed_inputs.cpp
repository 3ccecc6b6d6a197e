#include "train/composed_inputs.hpp"

#include <algorithm>

#include "kernels/compose.hpp"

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
  weights_.clear();
  first_rows_.clear();
  for (const uint32_t word : words) {
    first_rows_.push_back(rows_.size());
    for (const Composition::Part part : composition_.parts(word)) {
      rows_.push_back(part.row);
      weights_.push_back(part.weight);
    }
  }
  first_rows_.push_back(rows_.size());
  return rows_;
}

double ComposedInputs::train(Batch batch, double (*kernel)(const Batch&)) {
  const std::span<const Row> addresses = batch.inputs;
  inputs_.assign(words_.size(), trained_.data());
  batch.inputs = inputs_;
  const auto of_word = [&](auto all, uint32_t at) {
    return all.subspan(first_rows_[at], first_rows_[at + 1] - first_rows_[at]);
  };
  double loss = 0;
  for (std::span<const Example> rest = batch.examples; !rest.empty(); rest = rest.subspan(batch.examples.size())) {
    batch.examples = {rest.begin(),
                      std::ranges::lower_bound(rest, rest[0].centre + kCentresAtOnce, {}, &Example::centre)};
    const uint32_t first = std::ranges::min(batch.examples, {}, &Example::first_input).first_input;
    const uint32_t last = std::ranges::max(batch.examples, {}, &Example::last_input).last_input;
    for (uint32_t at = first; at < last; ++at) {
      const std::span<float> sum = untrained_.row(at - first);
      compose_rows(addresses.subspan(first_rows_[at]), of_word(std::span<const float>(weights_), at), trained_.stride(),
                   sum.data());
      inputs_[at] = trained_.row(at - first).data();
      std::ranges::copy(sum, inputs_[at]);
    }
    loss += kernel(batch);
    for (uint32_t at = first; at < last; ++at)
      spread_over_rows(of_word(addresses, at), trained_.stride(), inputs_[at], untrained_.row(at - first).data());
  }
  return loss;
}

}  // namespace shardvec
