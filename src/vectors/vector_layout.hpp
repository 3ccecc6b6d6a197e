// Works out what kind of vector file some bytes begin, and parses its rows of text.
#pragma once

#include <optional>

#include "vectors/vector_format.hpp"

namespace shardvec {

inline constexpr size_t kMaxVectorDim = size_t{1} << 20;

struct VectorLayout {
  VectorFormat format = VectorFormat::glove;
  std::optional<uint32_t> rows;  // GloVe does not say
  size_t dim = 0;
  size_t header_bytes = 0;
};

// `start` holds at least the first line whole. Throws if it is no vector file.
VectorLayout detect_layout(std::string_view start, const std::string& name);

// Fills `values` and returns the word. Throws an Error that says what is wrong, but not where.
std::string_view parse_text_row(std::string_view line, std::span<float> values);

}  // namespace shardvec
