// Ridge regression with a free intercept, whose penalty is chosen by leaving out one row at a time.
#pragma once

#include "core/hooks.hpp"
#include "numerics/algebra.hpp"

namespace shardvec {

struct RidgeModel {
  double predict(std::span<const float> row) const;

  std::vector<double> weights;
  double intercept = 0;
  double penalty = 0;
};

// Minimises the sum of squared errors plus the penalty times that of the weights. The penalties tried run from 0.001
// to 1,000, four to a decade, which suits rows of length 1.
RidgeModel fit_ridge(Matrix rows, std::span<const double> values, unsigned threads);

// Each row's fold. Rows of like value are dealt to different folds, so that all the folds have nearly one mean.
// Otherwise each fold's intercept would err against its values.
std::vector<uint32_t> deal_folds(std::span<const double> values, uint32_t folds, uint64_t seed);

// Each row's prediction by a model that saw nothing of its fold, even in choosing the penalty.
struct OutOfFold {
  std::vector<double> predicted;
  // With the values, once each fold's model has been given one mean and spread over all the rows. Otherwise the folds
  // whose rows contradict the rest would get the boldest models, and a useless model a negative r.
  double r;
  std::vector<double> standardized;
};
OutOfFold predict_out_of_fold(const Matrix& rows, std::span<const double> values, std::span<const uint32_t> folds,
                              unsigned threads, const ProgressCallback& progress);

}  // namespace shardvec
