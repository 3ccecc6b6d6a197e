// The measuring behind `drift`. Distances are 1 - cosine, once the runs are aligned.
#pragma once

#include "analysis/drift/drift.hpp"

namespace shardvec {

struct ChangeRows {
  Json words;  // each tested word's change between the two periods that are furthest apart, by falling z
  Json paths;  // each followed word's distance, place and neighbours in each period
};

ChangeRows measure_changes(std::span<const Period> periods, const DriftSettings& settings,
                           std::vector<std::string> words, const Spread& spread, const Hooks& hooks);

}  // namespace shardvec
