// The runs of a sweep: every combination of the varied settings, each checked as `train` would check it.
#pragma once

#include <span>

#include "sweep/child.hpp"

namespace shardvec {

struct GridPoint {
  std::string name;  // "dim=100,seed=2", safe as a folder's name
  std::vector<std::pair<std::string, std::string>> varied;
  Arguments train_arguments;  // sorted, so that equal settings compare equal
};

// `varied` holds "name=a,b,c" and `fixed` "name=value" or a flag's bare name. Unless one of them names the seed, each
// combination is run with `seeds` seeds from 1 up.
std::vector<GridPoint> make_grid(std::span<const std::string> varied, std::span<const std::string> fixed,
                                 uint32_t seeds);

}  // namespace shardvec
