// Averages runs that have the same rows. The bytes depend on the instruction set, but not on threads or caches.
#pragma once

#include "vectors/vectors.hpp"

namespace shardvec {

// Normalises `run` in place, rotates it onto `sum` by orthogonal Procrustes unless that is all zero, and adds it.
// After the last run, normalize_rows(sum) gives the average.
// Rows after the first `words` are n-grams, which are only rotated and added.
// So are any `more_rows`, but for the adding.
void add_aligned(Matrix& sum, Matrix& run, unsigned threads, size_t words = SIZE_MAX, Matrix* more_rows = nullptr);

}  // namespace shardvec
