// A comparison's tested items, as a result for people.
#pragma once

#include "analysis/compare/compare.hpp"
#include "analysis/compare/units.hpp"

namespace shardvec {

// Items that the user listed stay in their order.
Result describe_comparison(const Runs& runs, const CompareSettings& settings, const Units& units,
                           std::vector<Json> items, bool ranks, const Hooks& hooks);

}  // namespace shardvec
