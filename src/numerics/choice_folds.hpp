// Cross-validation of the conditional logit, for trials or for items that it has not seen.
#pragma once

#include "core/hooks.hpp"
#include "numerics/logit.hpp"

namespace shardvec {

enum class Unseen { trials, items };

struct ChoiceFold {
  // The other trials. A held item is struck from their options, and a trial in which it was chosen is left out: the
  // logit's odds between two options do not depend on a third.
  std::vector<Trial> training(std::span<const Trial> trials) const;

  std::vector<size_t> tested;  // rising
  std::vector<bool> is_held;   // for each item
};

// No trial is tested twice, and none is dealt by what was chosen. For unseen items there are up to three times as many
// folds: each holds a third of the items, and tests the trials that offer nothing else. Some trials stay untested.
std::vector<ChoiceFold> deal_trials(std::span<const Trial> trials, size_t items, Unseen unseen, uint32_t folds,
                                    uint64_t seed);

// With the penalties that best predict what is unseen, in folds of these trials alone.
LogitModel fit_logit(const Matrix& rows, std::span<const Trial> trials, size_t subjects, Unseen unseen, uint64_t seed);

struct TestedTrial {
  size_t trial;
  double accuracy;  // options that tie for the lead share the credit
  double log_loss;
};

// Which trials are tested does not depend on the rows.
std::vector<TestedTrial> test_logit(const Matrix& rows, std::span<const Trial> trials, size_t subjects, Unseen unseen,
                                    uint32_t folds, uint64_t seed, unsigned threads, const ProgressCallback& progress);

}  // namespace shardvec
