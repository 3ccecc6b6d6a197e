// The bytes of a pack's sections. Each object belongs to one thread.
#pragma once

#include <array>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "core/bytes.hpp"
#include "core/vocabulary.hpp"
#include "corpus/symbols.hpp"

struct ZSTD_CCtx_s;

namespace shardvec {

// zstd frames, with a context that is used again.
class Compressor {
 public:
  // A `min_match` of 0 leaves it to the level.
  Compressor(int level, int min_match);
  // Appends the frame's size as 32 bits, then the frame.
  void append_frame(std::string& out, std::string_view plain);

 private:
  std::unique_ptr<ZSTD_CCtx_s, size_t (*)(ZSTD_CCtx_s*)> context_;
};

// Reads what append_frame wrote, and returns its plain size. A frame too large for the buffer is damage.
size_t take_frame(ByteReader& reader, std::span<char> buffer);

inline constexpr size_t kMaxPlanes = 5;
size_t max_block_bytes();

// A block's bytes: its symbols as varints, with their first, second and later bytes compressed apart as planes.
// Each plane has its own statistics, which brings the size close to the unigram entropy.
class BlockEncoder {
 public:
  std::string encode(std::span<const Symbol> symbols);

 private:
  // Short matches among ids are chance, and cost both size and speed.
  Compressor compressor_{1, 7};
  std::string plane_ = std::string(kMaxBlockSymbols, '\0');
  std::vector<Symbol> rest_ = std::vector<Symbol>(kMaxBlockSymbols);
};

class BlockDecoder {
 public:
  // The result is valid until the next call.
  std::span<const Symbol> decode(ByteReader reader);

 private:
  std::string planes_ = std::string(kMaxPlanes * kMaxBlockSymbols, '\0');
  std::vector<Symbol> values_ = std::vector<Symbol>(kMaxBlockSymbols);
  std::vector<Symbol> higher_ = std::vector<Symbol>(kMaxBlockSymbols);
};

// A section of the vocabulary is closed once its words, with kWordOverhead bytes each, reach this size.
inline constexpr size_t kWordSectionBytes = size_t{256} << 10;
inline constexpr size_t kWordOverhead = 4;

struct EncodedSection {
  std::string bytes;
  uint64_t content_checksum = 0;
};

// Words with equal counts are sorted, so each stores only where it leaves the one before.
EncodedSection encode_words(const Vocabulary& words);
Vocabulary decode_words(ByteReader section);

}  // namespace shardvec
