// How much the deterministic trainer's workers may train apart, between two merges.
#pragma once

#include "train/planner.hpp"

namespace shardvec {

struct RoundShape {
  size_t workers;
  size_t words;  // for each
};

// Follows from the corpus and the model's settings alone, since it changes the result.
RoundShape shape_of_rounds(const Task& task);

}  // namespace shardvec
