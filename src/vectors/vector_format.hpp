// The formats of vector files. See docs/vectors.md.
#pragma once

#include <vector>

#include "core/hooks.hpp"
#include "files/file.hpp"

namespace shardvec {

enum class VectorFormat { binary, text, glove, npy, csv, projector, fasttext, svv };

inline constexpr const char* kCompanionEnding = ".shardvec";

// In the enumerators' order.
const std::vector<std::string>& vector_format_names();

// By the ending: text for "-", and binary for one that means nothing. Refuses that of another program's format.
VectorFormat vector_format_for(const Path& path);

// The same where none is `chosen`. Refuses an ending that promises another format.
VectorFormat vector_format_for(const Path& path, std::optional<VectorFormat> chosen);
// Where npy and projector keep their words. An ending such as .gz is passed over.
Path word_list_path(const Path& path, VectorFormat format);
// The inputs, and the word lists that reading them may open too.
std::vector<std::string> with_word_lists(std::span<const std::string> inputs);

// The path itself, then the word list's if the format keeps its words apart.
std::vector<Path> vector_file_paths(const Path& path, VectorFormat format);

// Of all the format's files. Exact to a few bytes for binary and npy, and a little high for typical values as text.
uint64_t estimate_vector_bytes(VectorFormat format, uint64_t rows, uint64_t dim, uint64_t letter_bytes,
                               uint64_t buckets = 0);

}  // namespace shardvec
