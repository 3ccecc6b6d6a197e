// The formats of vector files. See docs/vectors.md.
#pragma once

#include <vector>

#include "core/file.hpp"

namespace shardvec {

enum class VectorFormat { binary, text, glove, npy, csv, projector };

// In the enumerators' order.
const std::vector<std::string>& vector_format_names();

// By the ending: text for "-", and binary for one that means nothing. Refuses an ending that promises compression.
VectorFormat vector_format_for(const Path& path);

// The path itself, then the word list's if the format keeps its words apart.
std::vector<Path> vector_file_paths(const Path& path, VectorFormat format);

// Of all the format's files. Exact to a few bytes for binary and npy, and a little high for typical values as text.
uint64_t estimate_vector_bytes(VectorFormat format, uint64_t rows, uint64_t dim, uint64_t letter_bytes);

// Quoted, and behind an apostrophe if a spreadsheet would take it for a formula.
std::string csv_field(std::string_view word);

}  // namespace shardvec
