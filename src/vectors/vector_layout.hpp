// Works out what kind of vector file some bytes begin, and reads a row of that kind.
#pragma once

#include <optional>

#include "text/tables/row.hpp"
#include "vectors/vector_format.hpp"

namespace shardvec {

inline constexpr size_t kMaxVectorDim = size_t{1} << 20;
// A table's first row is looked for in so many lines.
inline constexpr size_t kLayoutLines = 16;

struct VectorLayout {
  VectorFormat format = VectorFormat::glove;
  std::optional<uint32_t> rows = {};  // not every format says
  size_t dim = 0;
  size_t header_bytes = 0;
  bool allows_decimal_commas = false;

  // GloVe's first field may be the first value of the Projector's rows. Only a word list beside it tells.
  bool may_lack_words = false;
  bool may_have_words = true;

  size_t value_bytes = sizeof(float);  // of npy

  // Of csv.
  Dialect dialect = {};
  size_t columns = 0;
  size_t word_column = 0;
  std::vector<size_t> value_columns = {};
};

// Whether it is UTF-16, or text whose lines end in a bare carriage return. Other text is read as bytes.
bool needs_decoding(std::string_view start);

// `start` holds the first kLayoutLines lines whole. Throws if it is no vector file.
VectorLayout detect_layout(std::string_view start, const std::string& name);

// So many bytes of a binary file's word may follow its first space.
inline constexpr size_t kLongestPhrase = 255;

// Fills `values`, unless the row has none at all, and returns the word, if the format has one in the row. Throws an
// Error that says what is wrong, but not where.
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
