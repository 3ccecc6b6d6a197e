// A corpus is a stream of symbols: words by their rank in frequency, and the ends of sentences and documents.
#pragma once

#include <cstdint>

#include "core/vocabulary.hpp"
#include "files/container.hpp"

namespace shardvec {

using Symbol = uint32_t;

// Every sentence has at least one word, and ends with exactly one of these two.
inline constexpr Symbol kEndOfSentence = 0;
inline constexpr Symbol kEndOfDocument = 1;
// The word with id `n` is the symbol kFirstWord + n.
inline constexpr Symbol kFirstWord = 2;

inline constexpr uint32_t kMaxBlockSymbols = 65536;
inline constexpr uint32_t kMaxWords = UINT32_MAX - kFirstWord;

inline constexpr ContainerKind kPackKind = {"\x89SVPAK\r\n", 2, "pack"};

}  // namespace shardvec
