// fastText's .bin files. See docs/formats.md.
#pragma once

#include "core/atomic_file.hpp"
#include "vectors/vector_reader.hpp"

namespace shardvec {

inline constexpr std::string_view kFastTextMagic = "\xBA\x16\x4F\x2F";

// What the file holds beside the vectors. Only training on from it needs these.
struct TrainingFacts {
  uint32_t window = 5;
  uint32_t epochs = 5;
  uint64_t min_count = 5;
  uint32_t negative = 5;  // 0 is hierarchical softmax
  bool is_cbow = false;
  double sample = 1e-4;
  const Matrix* context = nullptr;  // zeros are written without it
};

// `start` is what has been read from the source already. The words are as the file has them, and may repeat.
Vectors read_fasttext(std::string_view start, ByteSource& source, const VectorReadSettings& settings);

// Each word's own row is chosen so that fastText's mean of it and its n-grams is the word's vector.
void write_fasttext(const AtomicFile& file, const Vocabulary& words, const Matrix& matrix, const Subwords* subwords,
                    const TrainingFacts& facts, const Hooks& hooks);

}  // namespace shardvec
