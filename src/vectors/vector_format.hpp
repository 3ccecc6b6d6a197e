// The formats of vector files, and words as each can hold them. See docs/vectors.md.
#pragma once

#include <vector>

#include "core/hooks.hpp"
#include "core/vocabulary.hpp"
#include "files/file.hpp"

namespace shardvec {

enum class VectorFormat { binary, text, glove, npy, csv, projector, fasttext, svv };

inline constexpr const char* kCompanionEnding = ".shardvec";

// In the enumerators' order.
const std::vector<std::string>& vector_format_names();

// Unless one is `chosen`, by the ending: text for "-", and binary for one that means nothing. Refuses an ending that
// promises another format, or another program's.
VectorFormat vector_format_for(const Path& path, std::optional<VectorFormat> chosen = {});
// Where npy and projector keep their words. An ending such as .gz is passed over.
Path word_list_path(const Path& path, VectorFormat format);
// The inputs, and the word lists that reading them may open too.
std::vector<std::string> with_word_lists(std::span<const std::string> inputs);

// The path itself, then the word list's if the format keeps its words apart.
std::vector<Path> vector_file_paths(const Path& path, VectorFormat format);

// Of all the format's files. Exact to a few bytes for binary and npy, and a little high for typical values as text.
uint64_t estimate_vector_bytes(VectorFormat format, uint64_t rows, uint64_t dim, uint64_t letter_bytes,
                               uint64_t buckets = 0);

struct Respelling {
  Vocabulary words;  // empty if the count is 0
  uint64_t count = 0;
};

// A byte that is not UTF-8 becomes \xNN, unless it `keeps_bytes`, as word2vec.c does.
// White space that the format cannot hold becomes _, or else \xNN, where that
// would give another of the words or leave no letter. Only npy, csv and projector hold spaces, and only inner ones.
Respelling respell_for_format(const Vocabulary& words, VectorFormat format, bool keeps_bytes = false);

// A word's line in the Embedding Projector's metadata.
std::string projector_label(std::string_view word);
// The words in the text of an array's word list, or of the Projector's metadata.
Vocabulary listed_words(std::string_view text, VectorFormat format);

}  // namespace shardvec
