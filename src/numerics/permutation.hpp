// Whether one group of values lies above another. The first `first` values are one group, and the rest the other.
#pragma once

#include <cstdint>
#include <functional>
#include <span>

namespace shardvec {

// One value against one gives only the difference, since the rest would be the same for any two.
struct GroupDifference {
  double difference;   // of the means
  double effect_size;  // that, over the sample standard deviation of all the values
};
GroupDifference compare_groups(std::span<const double> values, size_t first);
double largest_effect_size(size_t values, size_t first);

struct PermutationTest {
  double p;            // the share of divisions in which the first group is at least as far above
  double p_two_sided;  // or as far below
};
// Divides the values afresh. With no more divisions than `permutations`, it tries every one.
PermutationTest test_groups(std::span<const double> values, size_t first, uint32_t permutations, uint64_t seed,
                            const std::function<void()>& now_and_then);
bool tries_every_division(size_t values, size_t first, uint32_t permutations);

}  // namespace shardvec
