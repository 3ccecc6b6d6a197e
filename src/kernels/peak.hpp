// The arithmetic limit of a core, to measure the kernels against.
#pragma once

#include <cstdint>

namespace shardvec {

// Runs multiply-adds in registers, with nothing to wait for, and returns how many operations that was.
double run_multiply_adds(uint64_t rounds);

}  // namespace shardvec
