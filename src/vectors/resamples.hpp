// Models of random halves of the corpus, which are kept beside the whole's to measure its uncertainty.
#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "core/matrix.hpp"

namespace shardvec {

// The directions of the whole's words, in its order. A value takes 16 bits, so two share the place of a float. A word
// that the half lacks has zeros.
using Resample = std::shared_ptr<const Matrix>;

inline size_t resample_width(size_t dim) { return divide_up(dim, 2); }
Resample narrow_rows(const Matrix& rows, unsigned threads);
// Into rows of the whole's shape, at length 1.
void widen_rows(const Matrix& resample, Matrix& rows, unsigned threads);

void change_resamples(std::vector<Resample>& resamples, size_t dim, unsigned threads,
                      const std::function<void(Matrix& rows)>& change);
// Those rows of each, in that order; zeros for a row that is past the end.
std::vector<Resample> take_rows(const std::vector<Resample>& resamples, std::span<const uint32_t> rows);

}  // namespace shardvec
