// How the compared runs were trained, for the page of `stability`.
#pragma once

#include "report/result.hpp"

namespace shardvec {

// Adds their losses and their settings. Each run has its report, or null.
void describe_runs_training(Result& result, std::span<const Json> reports);

}  // namespace shardvec
