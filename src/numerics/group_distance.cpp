#include "numerics/group_distance.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <numeric>

#include "core/random.hpp"
#include "kernels/matrix_product.hpp"

namespace shardvec {
namespace {

// GCC and Clang compile these to whatever vectors the target always has.
constexpr size_t kAtOnce = 4;
using FourFloats = float __attribute__((vector_size(16)));
using FourGroups = int32_t __attribute__((vector_size(16)));

// Of a unit's products with the earlier units of its group, and of their squares. It reads a little past the unit.
std::pair<float, float> sum_in_group(const float* row, const uint32_t* groups, size_t unit) {
  const auto own = static_cast<int32_t>(groups[unit]);
  FourFloats products = {};
  FourFloats squares = {};
  for (size_t other = 0; other < unit; other += kAtOnce) {
    FourGroups bits;
    FourGroups theirs;
    std::memcpy(&bits, row + other, sizeof bits);
    std::memcpy(&theirs, groups + other, sizeof theirs);
    const auto product = std::bit_cast<FourFloats>(bits & (theirs == own));
    products += product;
    squares += product * product;
  }
  return {products[0] + products[1] + (products[2] + products[3]), squares[0] + squares[1] + (squares[2] + squares[3])};
}

}  // namespace

GroupDistance::GroupDistance(std::vector<ObservedUnit> units, size_t groups)
    : units_(std::move(units)), groups_(groups), products_(units_.size(), units_.size()) {
  // A unit that is alone in its cluster depends on no other.
  for (ObservedUnit& unit : units_) {
    if (std::ranges::count(units_, unit.cluster, &ObservedUnit::cluster) == 1) unit.cluster = 0;
  }
  std::ranges::stable_sort(units_, {}, &ObservedUnit::cluster);
  for (const ObservedUnit& unit : units_) own_groups_.push_back(unit.group);
  own_groups_.resize(round_up(units_.size(), kAtOnce));
  weigh_units();
  multiply_units();
}

// A unit's variance is between + within / count, with both from a one-way analysis of variance.
void GroupDistance::weigh_units() {
  const auto squared = [](const auto& row) {
    return std::transform_reduce(row.begin(), row.end(), 0.0, std::plus(), [](double value) { return value * value; });
  };
  std::vector<double> total(units_[0].sum.size());
  double count = 0;
  double squared_counts = 0;
  double explained = 0;
  for (const ObservedUnit& unit : units_) {
    const auto own = static_cast<double>(unit.count);
    std::ranges::transform(total, unit.sum, total.begin(), std::plus());
    count += own;
    squared_counts += own * own;
    explained += squared(unit.sum) / own;
  }
  const auto units = static_cast<double>(units_.size());
  // Above 0, so that the weights are defined when every context is the same.
  const double within = std::max((count - explained) / std::max(count - units, 1.0), 1e-9);
  const double between =
      std::max((explained - squared(total) / count - (units - 1) * within) / (count - squared_counts / count), 0.0);
  for (const ObservedUnit& unit : units_) weights_.push_back(1 / (between + within / static_cast<double>(unit.count)));
  const double sum = std::accumulate(weights_.begin(), weights_.end(), 0.0);
  for (double& weight : weights_) weight /= sum;
}

void GroupDistance::multiply_units() {
  const size_t size = units_.size();
  const size_t dim = units_[0].sum.size();
  const auto mean_at = [&](size_t unit, size_t at) {
    return units_[unit].sum[at] / static_cast<double>(units_[unit].count);
  };
  Matrix columns(dim, size);
  for (size_t at = 0; at < dim; ++at) {
    double centre = 0;
    for (size_t unit = 0; unit < size; ++unit) centre += weights_[unit] * mean_at(unit, at);
    for (size_t unit = 0; unit < size; ++unit)
      columns.row(at)[unit] = static_cast<float>(weights_[unit] * (mean_at(unit, at) - centre));
  }
  add_product({.rows = size,
               .depth = dim,
               .columns = columns.stride(),
               .left = columns.data(),
               .left_row_step = 1,
               .left_depth_step = columns.stride(),
               .right = columns.data(),
               .right_step = columns.stride(),
               .out = products_.data(),
               .out_step = products_.stride()});
  for (size_t unit = 0; unit < size; ++unit) {
    const std::span<float> row = products_.row(unit);
    std::ranges::fill(row.subspan(unit), 0);
    for (size_t other = 0; other < unit; ++other) {
      if (units_[unit].cluster != 0 && units_[unit].cluster == units_[other].cluster) {
        row[other] = 0;
        paired_weight_ += weights_[unit] * weights_[other];
      }
      product_sum_ += row[other];
      square_sum_ += double{row[other]} * row[other];
    }
  }
}

// For two groups it is the mean product within one, plus that within the other, less twice that across them.
GroupDistance::Statistic GroupDistance::measure(std::span<const uint32_t> groups) const {
  struct Within {
    double weight = 0;
    double pair_weight = 0;
    double products = 0;
    double squares = 0;
  };
  std::vector<Within> sums(groups_);
  for (size_t unit = 0; unit < units_.size(); ++unit) {
    const auto [products, squares] = sum_in_group(products_.row(unit).data(), groups.data(), unit);
    Within& sum = sums[groups[unit]];
    sum.pair_weight += sum.weight * weights_[unit];
    sum.weight += weights_[unit];
    sum.products += products;
    sum.squares += squares;
  }
  Within across = {.products = product_sum_, .squares = square_sum_};
  double value = 0;
  double variance = 0;
  for (const Within& sum : sums) {
    if (sum.weight == 0) continue;
    const double with_others = sum.weight * (1 - sum.weight) / 2;
    const double factor = with_others / sum.pair_weight;
    value += factor * sum.products;
    variance += factor * factor * sum.squares;
    across.pair_weight += with_others;
    across.products -= sum.products;
    across.squares -= sum.squares;
  }
  const double factor = across.pair_weight / (across.pair_weight - paired_weight_);
  value -= factor * across.products;
  variance += factor * factor * across.squares;
  return {2 * value / across.pair_weight, variance > 0 ? value / std::sqrt(variance) : 0};
}

double GroupDistance::difference() const { return measure(own_groups_).difference; }

double GroupDistance::p(uint64_t permutations, uint64_t seed) const {
  constexpr uint64_t kEnough = 100;  // as high, which gives p to about a tenth of itself
  constexpr double kRounding = 1e-4;
  const double observed = measure(own_groups_).studentized;
  std::vector<uint32_t> groups = own_groups_;
  std::vector<std::span<uint32_t>> clusters;
  for (size_t begin = 0, end = 0; begin < units_.size(); begin = end) {
    while (end < units_.size() && units_[end].cluster == units_[begin].cluster) ++end;
    clusters.push_back(std::span(groups).subspan(begin, end - begin));
  }
  Random random(seed);
  uint64_t as_high = 0;
  for (uint64_t tried = 1; tried <= permutations; ++tried) {
    for (const std::span<uint32_t> cluster : clusters) random.shuffle(cluster);
    if (measure(groups).studentized >= observed - kRounding && ++as_high == kEnough)
      return static_cast<double>(as_high) / static_cast<double>(tried);
  }
  // The real division counts too, so that p is never 0.
  return static_cast<double>(as_high + 1) / static_cast<double>(permutations + 1);
}

void GroupDistance::add_means(uint32_t group, std::span<float> mean, std::span<float> contrast) const {
  double own = 0;
  for (size_t unit = 0; unit < units_.size(); ++unit) own += units_[unit].group == group ? weights_[unit] : 0;
  for (size_t unit = 0; unit < units_.size() && own > 0; ++unit) {
    const bool is_own = units_[unit].group == group;
    const double share = weights_[unit] / static_cast<double>(units_[unit].count) / (is_own ? own : own - 1);
    add_scaled(contrast, units_[unit].sum.data(), static_cast<float>(share));
    if (is_own) add_scaled(mean, units_[unit].sum.data(), static_cast<float>(share));
  }
}

std::vector<double> false_discovery_rates(std::span<const double> p) {
  std::vector<size_t> order(p.size());
  std::iota(order.begin(), order.end(), size_t{0});
  std::erase_if(order, [&](size_t test) { return std::isnan(p[test]); });
  std::ranges::sort(order, {}, [&](size_t test) { return p[test]; });
  std::vector<double> rates(p.begin(), p.end());
  double least = 1;
  for (size_t rank = order.size(); rank > 0; --rank) {
    least = std::min(least, p[order[rank - 1]] * static_cast<double>(order.size()) / static_cast<double>(rank));
    rates[order[rank - 1]] = least;
  }
  return rates;
}

}  // namespace shardvec
