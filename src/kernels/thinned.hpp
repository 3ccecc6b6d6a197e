#pragma once

#include "kernels/update.hpp"

namespace shardvec {

// What update() runs for a batch with thinned negatives.
double update_thinned(const Batch& batch, const Thinning& thinning);

}  // namespace shardvec
