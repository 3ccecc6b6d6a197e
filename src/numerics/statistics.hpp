// Correlations and summaries of small samples. What is undefined, such as the spread of one value, is NaN.
#pragma once

#include <span>
#include <utility>

namespace shardvec {

double pearson(std::span<const double> left, std::span<const double> right);
// Tied values get the mean of their ranks.
double spearman(std::span<const double> left, std::span<const double> right);

// Fisher's 95% interval for a correlation between that many pairs.
std::pair<double, double> correlation_interval(double r, size_t pairs);

struct Summary {
  double mean;
  double deviation;  // with n - 1
  double low;        // of Student's 95% interval for the mean
  double high;
  double least;
  double most;
};

Summary summarize(std::span<const double> values);

}  // namespace shardvec
