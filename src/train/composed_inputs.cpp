#include "train/composed_inputs.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "kernels/row_sweeps.hpp"

namespace shardvec {
namespace {

// Words that share a row do not see each other's changes within this many centres.
constexpr uint32_t kCentresAtOnce = 64;

}  // namespace

std::vector<uint8_t> chances_of_change(const Composition& composition, std::span<const double> kept) {
  constexpr double kBusyShare = 1e-4;
  constexpr double kLeastBusyUses = 1000;
  std::vector<double> uses(composition.rows());
  for (uint32_t word = 0; word < composition.words(); ++word) {
    for (const Composition::Part part : composition.parts(word).subspan(1)) uses[part.row] += kept[word];
  }
  const double busy = std::max(kBusyShare * std::reduce(kept.begin(), kept.end()), kLeastBusyUses);
  std::vector<uint8_t> chances;
  for (const double count : uses)
    chances.push_back(static_cast<uint8_t>(UINT8_MAX * std::sqrt(busy / std::max(count, busy))));
  return chances;
}

ComposedInputs::ComposedInputs(const Model& model, std::span<const uint8_t> chances, uint32_t window)
    : composition_(model.composition),
      chances_(chances),
      trained_(kCentresAtOnce + 2 * window, model.dim()),
      untrained_(trained_.rows(), model.dim()) {}

std::span<const uint32_t> ComposedInputs::expand(std::span<const uint32_t> words, Random random) {
  constexpr size_t kWordLead = 8;
  // The golden section of a byte: one draw then serves all of a word's rows, and they seldom rest together.
  constexpr uint8_t kLuckStep = 159;
  words_.clear();
  uint32_t count = 0;
  for (const uint32_t word : words) {
    const auto rows = static_cast<uint32_t>(composition_.parts(word).size());
    words_.push_back({count, rows, 0});
    count += rows;
  }
  rows_.resize(count);
  weights_.resize(count);
  for (size_t at = 0; at < words.size(); ++at) {
    const std::span<const Composition::Part> later =
        composition_.parts(words[std::min(at + kWordLead, words.size() - 1)]);
    for (const size_t part : {size_t{0}, later.size() / 2, later.size() - 1}) __builtin_prefetch(&later[part]);
    Word& word = words_[at];
    auto luck = static_cast<uint8_t>(random.next());
    uint32_t front = word.first_row;
    uint32_t back = front + word.rows - 1;
    for (const auto [row, weight] : composition_.parts(words[at])) {
      // A coin toss, so it is written without branches.
      const uint32_t rests = luck > chances_[row] ? 1 : 0;
      const uint32_t place = front + rests * (back - front);
      rows_[place] = row;
      weights_[place] = weight;
      luck += kLuckStep;
      front += 1 - rests;
      back -= rests;
    }
    word.changing_rows = front - word.first_row;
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
      const Word word = words_[at];
      const std::span<float> sum = untrained_.row(at - first);
      compose_rows(addresses.subspan(word.first_row), std::span(weights_).subspan(word.first_row, word.rows),
                   trained_.stride(), sum.data());
      inputs_[at] = trained_.row(at - first).data();
      std::ranges::copy(sum, inputs_[at]);
    }
    loss += kernel(batch);
    for (uint32_t at = first; at < last; ++at) {
      const Word word = words_[at];
      spread_over_rows(addresses.subspan(word.first_row, word.changing_rows), trained_.stride(), inputs_[at],
                       untrained_.row(at - first).data());
    }
  }
  return loss;
}

}  // namespace shardvec
