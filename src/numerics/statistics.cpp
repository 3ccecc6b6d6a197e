#include "numerics/statistics.hpp"

#include <algorithm>
#include <boost/math/distributions/students_t.hpp>
#include <cmath>
#include <limits>
#include <map>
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

// The square of the mean's 95% margin. Units of unequal size count as fewer.
double squared_margin(std::span<const double> parts, const SampleUnits& grouping) {
  const double mean = mean_of(parts);
  std::map<size_t, std::pair<double, double>> units;
  for (const auto& [part, unit] : grouping) {
    units[unit].first += parts[part] - mean;
    ++units[unit].second;
  }
  double squares = 0;
  double squared_sizes = 0;
  for (const auto& [unit, sums] : units) {
    squares += std::pow(sums.first, 2);
    squared_sizes += std::pow(sums.second, 2);
  }
  if (units.size() < 2 || !varies(parts)) return kUndefined;
  const double count = std::max(2.0, std::pow(grouping.size(), 2) / squared_sizes);
  const double variance = squares / std::pow(parts.size(), 2) * count / (count - 1);
  return 2 * variance * std::pow(student_95(std::lround(count) - 1), 2);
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

std::vector<double> correlation_parts(std::span<const double> left, std::span<const double> right) {
  const double r = pearson(left, right);
  const Summary across = summarize(left);
  const Summary down = summarize(right);
  const double scale = static_cast<double>(left.size()) / static_cast<double>(left.size() - 1);
  std::vector<double> parts;
  for (size_t i = 0; i < left.size(); ++i) {
    const double x = (left[i] - across.mean) / across.deviation;
    const double y = (right[i] - down.mean) / down.deviation;
    parts.push_back(r + scale * (x * y - r * (x * x + y * y) / 2));
  }
  return parts;
}

std::pair<double, double> mean_interval(std::span<const double> parts, std::span<const SampleUnits> groupings) {
  SampleUnits alone;
  for (size_t part = 0; part < parts.size() && groupings.empty(); ++part) alone.push_back({part, part});
  double square = 0;
  for (const SampleUnits& grouping : groupings.empty() ? std::span<const SampleUnits>(&alone, 1) : groupings)
    square += squared_margin(parts, grouping);
  return {mean_of(parts) - std::sqrt(square), mean_of(parts) + std::sqrt(square)};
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
