#include <algorithm>
#include <cmath>
#include <set>

#include "numerics/choice_folds.hpp"
#include "numerics/statistics.hpp"
#include "support/random_matrix.hpp"
#include "support/testing.hpp"

namespace shardvec {
namespace {

// Three options a trial, chosen by the first column of `utilities`.
std::vector<Trial> simulated_trials(const Matrix& utilities, size_t count, uint64_t seed) {
  Random random(seed, count);
  std::vector<Trial> trials;
  for (uint32_t i = 0; i < count; ++i) {
    std::set<uint32_t> options;
    while (options.size() < 3) options.insert(random.below(static_cast<uint32_t>(utilities.rows())));
    Trial& trial = trials.emplace_back(Trial{i % 2, {options.begin(), options.end()}, 0});
    double best = -std::numeric_limits<double>::infinity();
    for (const uint32_t option : options) {
      const double felt = 5 * utilities.row(option)[0] - std::log(-std::log(random.uniform()));
      if (felt > best) trial.chosen = option;
      best = std::max(best, felt);
    }
  }
  return trials;
}

TEST_CASE("the logit's gradient is that of its loss") {
  const Matrix rows = random_matrix(8, 3, 1);
  const LogitLoss loss(rows, simulated_trials(rows, 50, 1), 2);
  const Matrix start = random_matrix(1, 9, 2);
  std::vector<double> weights(start.row(0).begin(), start.row(0).end());
  std::vector<double> gradient(weights.size());
  loss.at(weights, gradient);
  for (size_t k = 0; k < weights.size(); ++k) {
    const double before = loss.at(weights);
    weights[k] += 1e-7;
    CHECK((loss.at(weights) - before) / 1e-7 == Approx(gradient[k]).margin(1e-4));
  }
}

TEST_CASE("a fold learns nothing of the items that it tests, in a dense design or a sparse one") {
  const size_t items = GENERATE(12U, 600U);
  const std::vector<Trial> trials = simulated_trials(random_matrix(items, 1, 1), 200, 1);
  std::set<size_t> tested;
  for (const ChoiceFold& fold : deal_trials(trials, items, Unseen::items, 10, 1)) {
    std::set<uint32_t> learnt;
    for (const Trial& trial : fold.training(trials)) learnt.insert(trial.options.begin(), trial.options.end());
    CHECK(learnt.size() > items / 4);
    for (const size_t trial : fold.tested) {
      CHECK(tested.insert(trial).second);
      CHECK(std::ranges::none_of(trials[trial].options, [&](uint32_t item) { return learnt.contains(item); }));
    }
  }
  CHECK(tested.size() > trials.size() / 2);
}

TEST_CASE("the interval over items holds chance when tastes are unrelated to the rows") {
  constexpr size_t kItems = 24;
  constexpr int kSamples = 100;
  double covered = 0;
  double covered_by_trials = 0;
  for (int sample = 0; sample < kSamples; ++sample) {
    const std::vector<Trial> trials = simulated_trials(random_matrix(kItems, 1, kSamples + sample), 1000, sample);
    std::vector<double> parts;
    SampleUnits by_item;
    for (const TestedTrial& found :
         test_logit(random_matrix(kItems, 5, sample), trials, 0, Unseen::items, 2, 1, 1, {})) {
      for (const uint32_t item : trials[found.trial].options) by_item.push_back({parts.size(), item});
      parts.push_back(found.accuracy);
    }
    const auto holds = [](std::pair<double, double> ends) { return ends.first < 1.0 / 3 && ends.second > 1.0 / 3; };
    covered += holds(mean_interval(parts, {&by_item, 1})) ? 1 : 0;
    covered_by_trials += holds(mean_interval(parts)) ? 1 : 0;
  }
  CHECK(covered / kSamples >= 0.92);
  CHECK(covered_by_trials < covered);
}

}  // namespace
}  // namespace shardvec
