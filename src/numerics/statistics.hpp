// Correlations and summaries of small samples. What is undefined, such as the spread of one value, is NaN.
#pragma once

#include <span>
#include <utility>
#include <vector>

namespace shardvec {

double pearson(std::span<const double> left, std::span<const double> right);
// Tied values get the mean of their ranks.
double spearman(std::span<const double> left, std::span<const double> right);

// 95% for a cross-validated correlation over that many items. It is Fisher's, at twice the variance: each item's error
// enters once where it is tested, and again through the other folds' models.
std::pair<double, double> correlation_interval(double r, size_t pairs);

// A part for each pair, whose mean is Pearson's r and whose spread is r's own: r plus the pair's influence on it.
std::vector<double> correlation_parts(std::span<const double> left, std::span<const double> right);

// The parts that rest on each unit of a sample, such as a subject or an item. A part may rest on several.
struct UnitPart {
  size_t part;
  size_t unit;
};
using SampleUnits = std::vector<UnitPart>;

// 95% for the mean of cross-validated parts, at twice the variance as above. Each grouping is one way in which the
// data were sampled, and adds its variance. With none, the parts are independent. Equal parts give NaN.
std::pair<double, double> mean_interval(std::span<const double> parts, std::span<const SampleUnits> groupings = {});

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
