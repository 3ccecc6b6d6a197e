#include "numerics/statistics.hpp"

#include <algorithm>
#include <boost/math/distributions/students_t.hpp>
#include <cmath>
#include <limits>
#include <numeric>
#include <vector>

namespace shardvec {
namespace {

constexpr double kUndefined = std::numeric_limits<double>::quiet_NaN();

double mean_of(std::span<const double> values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

// The sum of the products of two samples' distances from their means.
double comoment(std::span<const double> left, std::span<const double> right) {
  const double left_mean = mean_of(left);
  const double right_mean = mean_of(right);
  double sum = 0;
  for (size_t i = 0; i < left.size(); ++i) sum += (left[i] - left_mean) * (right[i] - right_mean);
  return sum;
}

bool varies(std::span<const double> values) {
  return std::ranges::adjacent_find(values, std::not_equal_to()) != values.end();
}

std::vector<double> ranks_of(std::span<const double> values) {
  std::vector<double> sorted(values.begin(), values.end());
  std::ranges::sort(sorted);
  std::vector<double> ranks;
  for (const double value : values) {
    const auto [first, last] = std::equal_range(sorted.begin(), sorted.end(), value);
    ranks.push_back(static_cast<double>((first - sorted.begin()) + (last - sorted.begin())) / 2);
  }
  return ranks;
}

}  // namespace

double pearson(std::span<const double> left, std::span<const double> right) {
  // Any two points lie on a line.
  if (left.size() < 3 || !varies(left) || !varies(right)) return kUndefined;
  return comoment(left, right) / std::sqrt(comoment(left, left) * comoment(right, right));
}

double spearman(std::span<const double> left, std::span<const double> right) {
  return pearson(ranks_of(left), ranks_of(right));
}

std::pair<double, double> correlation_interval(double r, size_t pairs) {
  constexpr double kNormal95 = 1.959963984540054;
  if (pairs < 4) return {kUndefined, kUndefined};
  const double z = std::atanh(std::clamp(r, -1.0, 1.0));
  const double margin = kNormal95 * std::sqrt(2.0 / static_cast<double>(pairs - 3));
  return {std::tanh(z - margin), std::tanh(z + margin)};
}

Summary summarize(std::span<const double> values) {
  if (values.empty()) return {kUndefined, kUndefined, kUndefined, kUndefined};
  const auto [least, most] = std::ranges::minmax(values);
  return {mean_of(values), std::sqrt(comoment(values, values) / static_cast<double>(values.size() - 1)), least, most};
}

double student_95(size_t freedom) {
  // Boost's default works in long double, which takes longer to compile.
  using InDoubles = boost::math::policies::policy<boost::math::policies::promote_double<false>>;
  return quantile(boost::math::students_t_distribution<double, InDoubles>(static_cast<double>(freedom)), 0.975);
}

}  // namespace shardvec
