// All that Eigen does. It is slow to compile: its quicker SVD, by divide and conquer, would take a sixth of the build.
#include <Eigen/Eigenvalues>
#include <Eigen/SVD>

#include "numerics/algebra.hpp"

namespace shardvec {
namespace {

Eigen::MatrixXd to_eigen(const SquareMatrix& square) {
  const auto size = static_cast<Eigen::Index>(square.size);
  return Eigen::Map<const Eigen::MatrixXd>(square.values.data(), size, size).transpose();
}

SquareMatrix from_eigen(const Eigen::MatrixXd& matrix) {
  SquareMatrix square(matrix.rows());
  for (Eigen::Index at = 0; at < matrix.size(); ++at)
    square.values[at] = matrix(at / matrix.rows(), at % matrix.rows());
  return square;
}

}  // namespace

SingularVectors singular_vectors(const SquareMatrix& square) {
  constexpr int kBothSides = Eigen::ComputeFullU | Eigen::ComputeFullV;
#if EIGEN_VERSION_AT_LEAST(3, 4, 90)
  const Eigen::JacobiSVD<Eigen::MatrixXd, int{Eigen::NoQRPreconditioner} | kBothSides> factors(to_eigen(square));
#else
  const Eigen::JacobiSVD<Eigen::MatrixXd, Eigen::NoQRPreconditioner> factors(to_eigen(square), kBothSides);
#endif
  return {from_eigen(factors.matrixU()), from_eigen(factors.matrixV())};
}

Tridiagonal tridiagonal_form(const SquareMatrix& symmetric) {
  const Eigen::Tridiagonalization<Eigen::MatrixXd> factors(to_eigen(symmetric));
  // One reflection at a time, as the sums of matrixQ() would depend on the machine's caches.
  const Eigen::MatrixXd& packed = factors.packedMatrix();
  const Eigen::VectorXd factors_of_reflections = factors.householderCoefficients();
  const Eigen::Index size = packed.rows();
  Eigen::MatrixXd rotation = Eigen::MatrixXd::Identity(size, size);
  Eigen::VectorXd scratch(size);
  for (Eigen::Index k = size - 2; k >= 0; --k) {
    rotation.bottomRightCorner(size - k - 1, size - k - 1)
        .applyHouseholderOnTheLeft(packed.col(k).tail(size - k - 2), factors_of_reflections[k], scratch.data());
  }
  Tridiagonal found{from_eigen(rotation), {}, {}};
  for (Eigen::Index k = 0; k < size; ++k) {
    found.diagonal.push_back(packed(k, k));
    found.below.push_back(k == 0 ? 0 : packed(k, k - 1));
  }
  return found;
}

}  // namespace shardvec
