#include "analysis/ensemble.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "core/parallel.hpp"
#include "numerics/algebra.hpp"

namespace shardvec {

void add_aligned(Matrix& sum, Matrix& run, unsigned threads, size_t words, Matrix* more_rows) {
  if (sum.rows() != run.rows() || sum.dim() != run.dim()) {
    fail("cannot add a run of {} x {} to a sum of {} x {}", run.rows(), run.dim(), sum.rows(), sum.dim());
  }
  normalize_rows(run, threads, words);
  const size_t values = sum.rows() * sum.stride();
  if (std::any_of(sum.data(), sum.data() + values, [](float value) { return value != 0; })) {
    const SquareMatrix rotation = nearest_orthogonal(cross_product(run, sum, threads, words), threads);
    multiply_rows(run, rotation, threads);
    if (more_rows != nullptr && more_rows->rows() > 0) multiply_rows(*more_rows, rotation, threads);
  }
  parallel_ranges(values, size_t{1} << 19, threads, [&](size_t begin, size_t end) {
    std::transform(sum.data() + begin, sum.data() + end, run.data() + begin, sum.data() + begin, std::plus());
  });
}

}  // namespace shardvec
