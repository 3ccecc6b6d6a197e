// zstd frames with reusable contexts. Each object belongs to one thread.
#pragma once

#include <zstd.h>

#include <memory>
#include <span>
#include <string>

#include "core/bytes.hpp"

namespace shardvec {

class Compressor {
 public:
  // A `min_match` of 0 leaves it to the level.
  Compressor(int level, int min_match);
  // Appends the frame's size as 32 bits, then the frame.
  void append_frame(std::string& out, std::string_view plain);

 private:
  std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context_;
};

class Decompressor {
 public:
  Decompressor();
  // Reads what append_frame wrote, and returns its plain size. A frame too large for the buffer is damage.
  size_t take_frame(ByteReader& reader, std::span<char> buffer);

 private:
  std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context_;
};

}  // namespace shardvec
