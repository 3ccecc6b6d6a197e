// One row of a vector file. Each function throws an Error that says what is wrong, but not where.
#pragma once

#include "vector_layout.hpp"

namespace shardvec {

// So many bytes of a binary file's word may follow its first space.
inline constexpr size_t kLongestPhrase = 255;

// Fills `values`, unless the row has none at all, and returns the word, if the format has one in the row.
std::string parse_text_row(std::string_view line, const VectorLayout& layout, bool is_first, std::span<float> values);

// What is expected after a binary row's values.
struct RowEnd {
  bool newline;
  bool end_of_file;
};

// Where a binary row's word ends: at `first_space`, or at a later one if the word is a phrase.
size_t binary_word_size(std::string_view row, size_t first_space, size_t dim, RowEnd end);

// From float32 or float64, as the sizes say. What is too large becomes infinite.
void copy_raw_values(std::string_view bytes, std::span<float> values);

}  // namespace shardvec
