// The decoders behind decompress(). Each starts at its format's first byte, and takes several streams in a row.
// With a pool, which may be null, they use its threads wherever the format has pieces that decode alone.
#pragma once

#include "text/input/read_ahead.hpp"

namespace shardvec {

// What decoding one block of bzip2 takes, with its text.
inline constexpr uint64_t kBzip2Memory = 7 << 20;
Stream::Produce bzip2_decoder(const StreamPointer& source, DecoderPool* pool);

uint64_t xz_memory(Stream& source);
Stream::Produce xz_decoder(const StreamPointer& source, DecoderPool* pool);

uint64_t zstd_window(std::string_view head);
Stream::Produce zstd_decoder(const StreamPointer& source, DecoderPool* pool);

}  // namespace shardvec
