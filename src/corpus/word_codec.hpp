// A section of the vocabulary. Words with equal counts are sorted, so each stores only where it leaves the one before.
#pragma once

#include "compression.hpp"
#include "core/vocabulary.hpp"

namespace shardvec {

// A section is closed once its words, with kWordOverhead bytes each, reach this size.
inline constexpr size_t kWordSectionBytes = size_t{256} << 10;
inline constexpr size_t kWordOverhead = 4;

struct EncodedWords {
  std::string bytes;
  uint64_t content_checksum = 0;
};

EncodedWords encode_words(const Vocabulary& words);
Vocabulary decode_words(ByteReader section);

}  // namespace shardvec
