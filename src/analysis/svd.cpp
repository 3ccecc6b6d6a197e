// Eigen's quicker SVD, by divide and conquer, would take a sixth of the whole build's time.
#include <Eigen/SVD>

#include "algebra.hpp"

namespace shardvec {

SingularVectors singular_vectors(const SquareMatrix& square) {
  using ByRows = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
  constexpr int kBothSides = Eigen::ComputeFullU | Eigen::ComputeFullV;
  const auto size = static_cast<Eigen::Index>(square.size);
  const Eigen::MatrixXd matrix = Eigen::Map<const ByRows>(square.values.data(), size, size);
#if EIGEN_VERSION_AT_LEAST(3, 4, 90)
  const Eigen::JacobiSVD<Eigen::MatrixXd, int{Eigen::NoQRPreconditioner} | kBothSides> factors(matrix);
#else
  const Eigen::JacobiSVD<Eigen::MatrixXd, Eigen::NoQRPreconditioner> factors(matrix, kBothSides);
#endif
  SingularVectors found{SquareMatrix(square.size), SquareMatrix(square.size)};
  for (size_t at = 0; at < square.values.size(); ++at) {
    const auto row = static_cast<Eigen::Index>(at) / size;
    const auto column = static_cast<Eigen::Index>(at) % size;
    found.left.values[at] = factors.matrixU()(row, column);
    found.right.values[at] = factors.matrixV()(row, column);
  }
  return found;
}

}  // namespace shardvec
