// The mean negative and its mean sigmoid, which steady skip-gram's thinned negatives (see Thinning). They are running
// means over a few of each batch's examples. Belongs to one worker.
#pragma once

#include "core/matrix.hpp"
#include "kernels/update.hpp"

namespace shardvec {

class MeanNegative {
 public:
  MeanNegative(size_t dim, float weight) : row_(1, dim), thinning_{weight, 0, row_.data()} {}

  // So that what follows does not depend on which blocks the worker had before.
  void forget() { seen_ = 0; }
  Thinning follow(const Batch& batch);

 private:
  Matrix row_;
  Thinning thinning_;
  float seen_ = 0;
};

}  // namespace shardvec
