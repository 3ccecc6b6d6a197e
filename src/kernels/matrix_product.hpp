// The one dense product behind search, alignment and clustering. Threads may call it at once on different outputs.
#pragma once

#include <cstddef>

namespace shardvec {

// out (rows x columns) += left (rows x depth) * right (depth x columns). Steps are in floats.
struct MatrixProduct {
  size_t rows = 0;
  size_t depth = 0;
  size_t columns = 0;  // a multiple of 16, as a Matrix's stride is
  const float* left = nullptr;
  size_t left_row_step = 0;
  size_t left_depth_step = 1;  // swap the two steps to transpose
  const float* right = nullptr;
  size_t right_step = 0;
  float* out = nullptr;
  size_t out_step = 0;
};

// Each element is summed in order of depth, so its bits do not depend on how the caller divides rows and columns.
void add_product(const MatrixProduct& product);

}  // namespace shardvec
