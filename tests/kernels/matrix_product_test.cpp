#include "kernels/matrix_product.hpp"

#include "core/random.hpp"
#include "kernels/instruction_set.hpp"
#include "support/testing.hpp"

namespace shardvec {
namespace {

// Small whole numbers, so that every order of summing gives the same floats.
std::vector<float> whole_numbers(size_t count, Random& random) {
  std::vector<float> values(count);
  for (float& value : values) value = static_cast<float>(random.below(19)) - 9;
  return values;
}

TEST_CASE("the matrix product equals a plain loop on every instruction set") {
  const size_t rows = GENERATE(1, 6, 17);
  const size_t depth = GENERATE(1, 37);
  const size_t columns = GENERATE(16, 64, 112);
  const bool transposed = GENERATE(false, true);
  Random random(1, rows, depth, columns);
  const std::vector<float> left = whole_numbers(rows * depth, random);
  const std::vector<float> right = whole_numbers(depth * (columns + 1), random);
  const std::vector<float> before = whole_numbers(rows * (columns + 3), random);
  MatrixProduct product{.rows = rows,
                        .depth = depth,
                        .columns = columns,
                        .left = left.data(),
                        .left_row_step = transposed ? 1 : depth,
                        .left_depth_step = transposed ? rows : 1,
                        .right = right.data(),
                        .right_step = columns + 1,
                        .out_step = columns + 3};

  std::vector<float> expected = before;
  for (size_t i = 0; i < rows; ++i) {
    for (size_t j = 0; j < columns; ++j) {
      for (size_t k = 0; k < depth; ++k) {
        expected[i * (columns + 3) + j] +=
            left[transposed ? k * rows + i : i * depth + k] * right[k * (columns + 1) + j];
      }
    }
  }
  for (const std::string& name : available_instruction_sets()) {
    CAPTURE(name, rows, depth, columns, transposed);
    use_instruction_set(name);
    std::vector<float> out = before;
    product.out = out.data();
    add_product(product);
    CHECK(out == expected);
  }
  use_instruction_set(available_instruction_sets().front());
}

}  // namespace
}  // namespace shardvec
