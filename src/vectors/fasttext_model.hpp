// fastText's .bin files. See docs/formats.md.
#pragma once

#include "files/atomic_file.hpp"
#include "vectors/vector_reader.hpp"

namespace shardvec {

inline constexpr std::string_view kFastTextMagic = "\xBA\x16\x4F\x2F";

// `start` is what has been read from the source already. The words are as the file has them, and may repeat.
Vectors read_fasttext(std::string_view start, ByteSource& source, const VectorReadSettings& settings);

// Each word's own row is chosen so that fastText's mean of it and its n-grams is the word's vector.
void write_fasttext(const AtomicFile& file, const Vocabulary& words, const Vectors& vectors, const Hooks& hooks);

}  // namespace shardvec
