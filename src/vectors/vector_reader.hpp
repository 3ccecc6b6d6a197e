// Reads every VectorFormat, told apart by content.
#pragma once

#include <optional>

#include "core/hooks.hpp"
#include "text/input/stream.hpp"
#include "vectors/vector_format.hpp"
#include "vectors/vectors.hpp"

namespace shardvec {

struct VectorReadSettings {
  uint32_t limit = UINT32_MAX;         // rows after these are neither read nor checked
  uint64_t memory_bytes = UINT64_MAX;  // a larger matrix is refused before it is allocated
  unsigned threads = 1;
  bool wants_outputs = false;  // the context, tree and position rows of a file that has them
  // If a model file has all of these words, only they are read.
  std::span<const std::string> only_words = {};
  ProgressCallback progress = {};
  // The text of the word list that goes with a file of values alone, if there is one.
  std::function<std::optional<std::string>(VectorFormat)> word_list = {};
};

// What the reader found, for the caller to pass on.
struct ReadNotes {
  VectorFormat format = VectorFormat::binary;
  uint64_t repeated_words = 0;  // rows dropped because an earlier row has the word
  bool has_total = false;       // as its last row, which is dropped
  uint64_t repaired_words = 0;  // see respell_for_format
};

// There is at least one row, the words are valid and unique, and the values are finite. A row that is all NaN
// or blank comes as zeros, which mean that the word has no vector. An error names the row.
Vectors read_vectors(StreamPointer source, const VectorReadSettings& settings = {}, ReadNotes* notes = nullptr);

inline constexpr std::string_view kFastTextMagic = "\xBA\x16\x4F\x2F";
bool is_fasttext(Stream& source);
// Its part for fastText's .bin. The words are as the file has them, and may repeat.
Vectors read_fasttext(Stream& source, const VectorReadSettings& settings);

}  // namespace shardvec
