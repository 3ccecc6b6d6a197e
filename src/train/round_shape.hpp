// How much the deterministic trainer's workers may train apart, between two merges.
#pragma once

#include "train/planner.hpp"

namespace shardvec {

struct RoundShape {
  size_t workers;
  size_t words;  // for each
  // The busiest rows are contested in every round, so each worker holds its copies of them for several.
  size_t held_rows = 0;
  size_t held_rounds = 1;
};

// Follows from the corpus and the model's settings alone, since it changes the result.
RoundShape shape_of_rounds(const Task& task);

}  // namespace shardvec
