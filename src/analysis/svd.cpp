// The one file that uses Eigen, which is slow to compile.
#define EIGEN_DONT_PARALLELIZE
#include <Eigen/SVD>

#include "algebra.hpp"

namespace shardvec {
namespace {

using Dense = Eigen::MatrixXd;
using ByRows = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

constexpr int kBothSides = Eigen::ComputeFullU | Eigen::ComputeFullV;

struct Factors {
  Dense u;
  Dense v;
};

// Eigen blocks its products by the cache sizes it detects, and the blocking changes the rounding.
class FixedCacheSizes {
 public:
  FixedCacheSizes() { Eigen::setCpuCacheSizes(32 << 10, 512 << 10, 4 << 20); }
  FixedCacheSizes(const FixedCacheSizes&) = delete;
  FixedCacheSizes& operator=(const FixedCacheSizes&) = delete;
  ~FixedCacheSizes() { Eigen::setCpuCacheSizes(l1_, l2_, l3_); }

 private:
  std::ptrdiff_t l1_ = Eigen::l1CacheSize();
  std::ptrdiff_t l2_ = Eigen::l2CacheSize();
  std::ptrdiff_t l3_ = Eigen::l3CacheSize();
};

Factors decompose(const SquareMatrix& square) {
  const auto size = static_cast<Eigen::Index>(square.size);
  const Dense matrix = Eigen::Map<const ByRows>(square.values.data(), size, size);
#if EIGEN_VERSION_AT_LEAST(3, 4, 90)
  const Eigen::BDCSVD<Dense, kBothSides> quick(matrix);
#else
  const Eigen::BDCSVD<Dense> quick(matrix, kBothSides);
#endif
  // Divide and conquer can lose accuracy where singular values repeat. Jacobi's method does not, but is far slower.
  const Dense scaled = quick.matrixU() * quick.singularValues().asDiagonal();
  const Dense rebuilt = scaled * quick.matrixV().transpose();
  const Dense rotation = quick.matrixU() * quick.matrixV().transpose();
  const Dense identity = rotation * rotation.transpose();
  if ((rebuilt - matrix).norm() <= 1e-9 * matrix.norm() && identity.isIdentity(1e-9)) {
    return {quick.matrixU(), quick.matrixV()};
  }
#if EIGEN_VERSION_AT_LEAST(3, 4, 90)
  const Eigen::JacobiSVD<Dense, kBothSides> sure(matrix);
#else
  const Eigen::JacobiSVD<Dense> sure(matrix, kBothSides);
#endif
  return {sure.matrixU(), sure.matrixV()};
}

SquareMatrix to_square(const Dense& matrix) {
  SquareMatrix square(static_cast<size_t>(matrix.rows()));
  Eigen::Map<ByRows>(square.values.data(), matrix.rows(), matrix.cols()) = matrix;
  return square;
}

}  // namespace

SquareMatrix nearest_orthogonal(const SquareMatrix& square) {
  const FixedCacheSizes fixed;
  const Factors factors = decompose(square);
  return to_square(factors.u * factors.v.transpose());
}

SquareMatrix right_singular_vectors(const SquareMatrix& square) {
  const FixedCacheSizes fixed;
  return to_square(decompose(square).v);
}

}  // namespace shardvec
