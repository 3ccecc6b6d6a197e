#include <algorithm>

#include "analysis/classes.hpp"
#include "analysis/ensemble.hpp"
#include "support/random_matrix.hpp"
#include "support/testing.hpp"
#include "vectors/search.hpp"

namespace shardvec {
namespace {

std::vector<uint32_t> plain_kmeans(const Matrix& matrix, uint32_t classes) {
  std::vector<uint32_t> class_of;
  for (uint32_t row = 0; row < matrix.rows(); ++row) class_of.push_back(row % classes);
  for (int round = 0; round < 10; ++round) {
    Matrix centres(classes, matrix.dim());
    for (size_t row = 0; row < matrix.rows(); ++row) {
      for (size_t k = 0; k < matrix.dim(); ++k) centres.row(class_of[row])[k] += matrix.row(row)[k];
    }
    for (size_t row = 0; row < matrix.rows(); ++row) {
      std::vector<double> cosines;
      for (size_t index = 0; index < classes; ++index) cosines.push_back(cosine(centres.row(index), matrix.row(row)));
      class_of[row] = static_cast<uint32_t>(std::ranges::max_element(cosines) - cosines.begin());
    }
  }
  return class_of;
}

TEST_CASE("classes follow the plain rule") {
  const Matrix matrix = random_matrix(400, 7, 1);
  CHECK(kmeans_classes(matrix, 9, GENERATE(1U, 3U)) == plain_kmeans(matrix, 9));
  CHECK(kmeans_classes(random_matrix(3, 7, 1), 4'000'000'000, 2) == std::vector<uint32_t>{0, 1, 2});
  CHECK(kmeans_classes(Matrix(2, 7), 2, 1) == std::vector<uint32_t>{0, 0});
}

TEST_CASE("a run with its axes swapped and stretched adds onto itself") {
  Matrix first = random_matrix(300, 21, 2);
  Matrix second = random_matrix(300, 21, 2);
  for (size_t row = 0; row < 300; ++row) {
    std::ranges::reverse(second.row(row));
    for (float& value : second.row(row)) value *= -static_cast<float>(row + 1);
  }
  Matrix sum(300, 21);
  add_aligned(sum, first, 2);
  add_aligned(sum, second, 2);
  float worst = 0;
  for (size_t i = 0; i < 300 * sum.stride(); ++i)
    worst = std::max(worst, std::abs(sum.data()[i] - 2 * first.data()[i]));
  CHECK(worst < 1e-5);
  CHECK(dot(sum.row(7), sum.row(7)) == Approx(4));
}

TEST_CASE("of equal scores the earlier row wins, on any number of threads") {
  Matrix candidates(20000, 2);
  for (size_t row = 0; row < candidates.rows(); ++row) candidates.row(row)[0] = row % 6000 == 5999 ? 2 : 1;
  Matrix query(1, 2);
  query.row(0)[0] = 1;
  const std::vector<Neighbours> found = nearest_rows(candidates, SIZE_MAX, query, 5, GENERATE(1U, 8U));
  std::vector<uint32_t> rows;
  for (const Neighbour& neighbour : found.at(0)) rows.push_back(neighbour.row);
  CHECK(rows == std::vector<uint32_t>{5999, 11999, 17999, 0, 1});
}

}  // namespace
}  // namespace shardvec
