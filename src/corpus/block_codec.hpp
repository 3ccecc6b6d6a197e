// A block's bytes: its symbols as varints, with their first, second and later bytes compressed apart as planes.
// Each plane has its own statistics, which brings the size close to the unigram entropy.
#pragma once

#include <array>
#include <vector>

#include "compression.hpp"
#include "corpus/symbols.hpp"

namespace shardvec {

inline constexpr size_t kMaxPlanes = 5;
inline constexpr size_t kMaxBlockBytes = kMaxPlanes * (sizeof(uint32_t) + ZSTD_COMPRESSBOUND(kMaxBlockSymbols));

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
  Decompressor decompressor_;
  std::string planes_ = std::string(kMaxPlanes * kMaxBlockSymbols, '\0');
  std::vector<Symbol> values_ = std::vector<Symbol>(kMaxBlockSymbols);
  std::vector<Symbol> higher_ = std::vector<Symbol>(kMaxBlockSymbols);
};

}  // namespace shardvec
