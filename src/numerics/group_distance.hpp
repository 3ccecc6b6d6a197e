// Whether groups of independent units have different mean vectors, in more dimensions than there are units.
#pragma once

#include <vector>

#include "core/matrix.hpp"

namespace shardvec {

// Observations that depend on each other, each a vector of length 1.
struct ObservedUnit {
  std::span<const float> sum;
  uint64_t count;
  uint32_t group;
  uint32_t cluster;  // 0, or a number that it shares with the units in other groups that it depends on
};

// A unit's weight is its precision, whatever its group. Products of a unit with itself are left out, which takes the
// noise out of a squared distance.
class GroupDistance {
 public:
  // Two groups or more, numbered below `groups`, must have units, and none of them only one.
  GroupDistance(std::vector<ObservedUnit> units, size_t groups);

  // The squared distance between two groups' means, or its weighted mean over all pairs. It may be negative.
  double difference() const;
  // Deals the groups afresh, among the units of each cluster and among those of none. It stops early once p is clearly
  // large (Besag and Clifford's sequential test).
  double p(uint64_t permutations, uint64_t seed) const;
  // Adds a group's mean to one row, and that less the other groups' mean to another.
  void add_means(uint32_t group, std::span<float> mean, std::span<float> contrast) const;

 private:
  struct Statistic {
    double difference;
    // Over its standard error, so that the test also holds where one group's units are the noisier.
    double studentized;
  };

  void weigh_units();
  void multiply_units();
  Statistic measure(std::span<const uint32_t> groups) const;

  std::vector<ObservedUnit> units_;  // by cluster
  size_t groups_;
  std::vector<uint32_t> own_groups_;  // padded
  std::vector<double> weights_;       // they add up to 1
  Matrix products_;                   // of the weighted and centred units; 0 within a cluster, and from the diagonal on
  double product_sum_ = 0;
  double square_sum_ = 0;
  double paired_weight_ = 0;  // of the pairs within clusters
};

// Benjamini and Hochberg's: the least false-discovery rate at which each test is a finding. NaN is no test.
std::vector<double> false_discovery_rates(std::span<const double> p);

}  // namespace shardvec
