#include "numerics/choice_folds.hpp"

#include <algorithm>
#include <numeric>

#include "core/parallel.hpp"
#include "core/random.hpp"

namespace shardvec {
namespace {

constexpr uint32_t kInnerFolds = 3;
// In units of log likelihood.
constexpr double kRoughTolerance = 1e-2;
constexpr double kFineTolerance = 1e-7;

// Takes the options of one waiting trial after another, so that even a sparse design has trials to test.
ChoiceFold hold_items(std::span<const Trial> trials, std::vector<size_t>& waiting, size_t items, size_t most) {
  ChoiceFold fold{{}, std::vector<bool>(items)};
  size_t held = 0;
  std::erase_if(waiting, [&](size_t trial) {
    const size_t more = std::ranges::count_if(trials[trial].options, [&](uint32_t row) { return !fold.is_held[row]; });
    if (more > 0 && held > 0 && held + more > most) return false;
    held += more;
    for (const uint32_t row : trials[trial].options) fold.is_held[row] = true;
    fold.tested.push_back(trial);
    return true;
  });
  return fold;
}

// Lowers one of the penalties from `start`, a third at a time, until two steps in a row predict no better than `least`.
void lower_penalty(const Matrix& rows, std::span<const Trial> trials, std::span<const ChoiceFold> folds,
                   size_t subjects, double start, LogitPenalties& best, double& least) {
  constexpr double kWeakest = 1e-3;
  std::vector<LogitLoss> training;
  std::vector<LogitLoss> testing;
  for (const ChoiceFold& fold : folds) {
    training.emplace_back(rows, fold.training(trials), subjects);
    std::vector<Trial> tested;
    for (const size_t trial : fold.tested) tested.push_back(trials[trial]);
    testing.emplace_back(rows, tested, subjects);
  }
  std::vector<LogitModel> models(folds.size());
  LogitPenalties tried = best;
  double& penalty = subjects > 0 ? tried.subject : tried.group;
  penalty = start;
  for (int misses = 0; misses < 2 && penalty > kWeakest; penalty /= 3) {
    double loss = 0;
    for (size_t fold = 0; fold < folds.size(); ++fold) {
      models[fold].penalties = tried;
      training[fold].minimize(models[fold], kRoughTolerance);
      loss += testing[fold].at(models[fold].weights);
    }
    misses = loss < least ? 0 : misses + 1;
    if (misses > 0) continue;
    least = loss;
    best = tried;
  }
}

}  // namespace

std::vector<Trial> ChoiceFold::training(std::span<const Trial> trials) const {
  std::vector<Trial> kept;
  for (size_t i = 0; i < trials.size(); ++i) {
    if (is_held[trials[i].chosen] || std::ranges::binary_search(tested, i)) continue;
    Trial trial = trials[i];
    std::erase_if(trial.options, [&](uint32_t row) { return is_held[row]; });
    if (trial.options.size() > 1) kept.push_back(std::move(trial));
  }
  return kept;
}

std::vector<ChoiceFold> deal_trials(std::span<const Trial> trials, size_t items, Unseen unseen, uint32_t folds,
                                    uint64_t seed) {
  std::vector<size_t> waiting(trials.size());
  std::iota(waiting.begin(), waiting.end(), 0);
  Random random(seed);
  std::vector<ChoiceFold> dealt;
  if (unseen == Unseen::trials) {
    random.shuffle(std::span(waiting));
    dealt.resize(std::min<size_t>(folds, trials.size()), {{}, std::vector<bool>(items)});
    for (size_t i = 0; i < waiting.size(); ++i) dealt[i % dealt.size()].tested.push_back(waiting[i]);
  } else {
    std::vector<bool> is_offered(items);
    for (const Trial& trial : trials) {
      for (const uint32_t row : trial.options) is_offered[row] = true;
    }
    const size_t third = divide_up(std::count(is_offered.begin(), is_offered.end(), true), 3);
    while (!waiting.empty() && dealt.size() < size_t{3} * folds) {
      random.shuffle(std::span(waiting));
      dealt.push_back(hold_items(trials, waiting, items, third));
    }
  }
  for (ChoiceFold& fold : dealt) std::ranges::sort(fold.tested);
  return dealt;
}

LogitModel fit_logit(const Matrix& rows, std::span<const Trial> trials, size_t subjects, Unseen unseen, uint64_t seed) {
  const std::vector<ChoiceFold> folds = deal_trials(trials, rows.rows(), unseen, kInnerFolds, seed);
  // A penalty as large as the count of trials leaves utilities near 0.
  const auto count = static_cast<double>(trials.size());
  LogitModel model{{count}};
  double least = std::numeric_limits<double>::infinity();
  lower_penalty(rows, trials, folds, 0, count, model.penalties, least);
  if (subjects > 0)
    lower_penalty(rows, trials, folds, subjects, count / static_cast<double>(subjects), model.penalties, least);
  LogitLoss(rows, trials, model.penalties.has_subjects() ? subjects : 0).minimize(model, kFineTolerance);
  return model;
}

std::vector<TestedTrial> test_logit(const Matrix& rows, std::span<const Trial> trials, size_t subjects, Unseen unseen,
                                    uint32_t folds, uint64_t seed, unsigned threads, const ProgressCallback& progress) {
  constexpr double kTied = 1e-6;
  const std::vector<ChoiceFold> dealt = deal_trials(trials, rows.rows(), unseen, folds, seed);
  std::vector<std::vector<TestedTrial>> found(dealt.size());
  parallel_for(dealt.size(), threads, [&](size_t fold) {
    if (progress && thread_number() == 0) progress({"fitting", "folds", fold, dealt.size()});
    const std::vector<Trial> training = dealt[fold].training(trials);
    if (training.empty()) return;
    const LogitModel model = fit_logit(rows, training, subjects, unseen, seed);
    for (const size_t i : dealt[fold].tested) {
      const std::vector<double> logs = model.log_probabilities(rows, trials[i]);
      const double own = logs[std::ranges::find(trials[i].options, trials[i].chosen) - trials[i].options.begin()];
      const auto leads = [best = std::ranges::max(logs)](double value) { return value > best - kTied; };
      found[fold].push_back({i, leads(own) ? 1 / static_cast<double>(std::ranges::count_if(logs, leads)) : 0, -own});
    }
  });
  std::vector<TestedTrial> all;
  for (const std::vector<TestedTrial>& some : found) all.insert(all.end(), some.begin(), some.end());
  return all;
}

}  // namespace shardvec
