#include "numerics/permutation.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "core/random.hpp"
#include "numerics/statistics.hpp"

namespace shardvec {

bool tries_every_division(size_t values, size_t first, uint32_t permutations) {
  double divisions = 1;
  for (size_t taken = 1; taken <= first && divisions <= permutations; ++taken) {
    divisions = divisions * static_cast<double>(values - first + taken) / static_cast<double>(taken);
  }
  return divisions <= permutations;
}

double largest_effect_size(size_t values, size_t first) {
  return std::sqrt(static_cast<double>(values * (values - 1)) / static_cast<double>(first * (values - first)));
}

GroupDifference compare_groups(std::span<const double> values, size_t first) {
  const double deviation = summarize(values).deviation;
  const double difference = summarize(values.first(first)).mean - summarize(values.subspan(first)).mean;
  return {difference, values.size() > 2 && deviation > 0 ? difference / deviation : std::nan("")};
}

PermutationTest test_groups(std::span<const double> values, size_t first, uint32_t permutations, uint64_t seed,
                            const std::function<void()>& now_and_then) {
  const auto count = static_cast<uint32_t>(values.size());
  const auto [mean, deviation, least, most] = summarize(values);
  if (count == 2) return {std::nan(""), std::nan("")};
  if (least == most) return {1, 1};
  std::vector<double> centred;
  for (const double value : values) centred.push_back(value - mean);
  // Of centred values, the first group's sum is proportional to the difference of the means.
  double* pool = centred.data();
  const double observed = std::accumulate(pool, pool + first, 0.0);
  const double rounding = 1e-9 * deviation;
  double tried = 0;
  double as_high = 0;
  double as_far = 0;
  const auto tally = [&](double sum) {
    if (static_cast<uint32_t>(++tried) % 65536 == 1) now_and_then();
    if (sum >= observed - rounding) ++as_high;
    if (std::abs(sum) >= std::abs(observed) - rounding) ++as_far;
  };
  if (tries_every_division(count, first, permutations)) {
    std::vector<uint8_t> is_first(count);
    std::fill_n(is_first.begin(), first, 1);
    do {
      tally(std::inner_product(centred.begin(), centred.end(), is_first.begin(), 0.0));
    } while (std::prev_permutation(is_first.begin(), is_first.end()));
  } else {
    // The real division counts too, so that p is never 0.
    tally(observed);
    Random random(seed);
    for (uint32_t trial = 0; trial < permutations; ++trial) {
      double sum = 0;
      for (uint32_t i = 0; i < first; ++i) {
        std::swap(pool[i], pool[i + random.below(count - i)]);
        sum += pool[i];
      }
      tally(sum);
    }
  }
  return {as_high / tried, as_far / tried};
}

}  // namespace shardvec
