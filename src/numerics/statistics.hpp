// Correlations and summaries of small samples. What is undefined, such as the spread of one value, is NaN.
#pragma once

#include <span>
#include <utility>

namespace shardvec {

double pearson(std::span<const double> left, std::span<const double> right);
// Tied values get the mean of their ranks.
double spearman(std::span<const double> left, std::span<const double> right);

// 95% for a cross-validated correlation over that many items. It is Fisher's, at twice the variance: each item's error
// enters once where it is tested, and again through the other folds' models.
std::pair<double, double> correlation_interval(double r, size_t pairs);

struct Summary {
  double mean;
  double deviation;  // with n - 1
  double least;
  double most;
};

Summary summarize(std::span<const double> values);
// The t that leaves 2.5% on each side.
double student_95(size_t freedom);

}  // namespace shardvec
