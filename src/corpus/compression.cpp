#include "compression.hpp"

#include "core/error.hpp"

namespace shardvec {

Compressor::Compressor(int level, int min_match) : context_(ZSTD_createCCtx(), ZSTD_freeCCtx) {
  if (!context_) throw std::bad_alloc();
  ZSTD_CCtx_setParameter(context_.get(), ZSTD_c_compressionLevel, level);
  ZSTD_CCtx_setParameter(context_.get(), ZSTD_c_minMatch, min_match);
}

void Compressor::append_frame(std::string& out, std::string_view plain) {
  const size_t start = out.size() + sizeof(uint32_t);
  const size_t bound = ZSTD_compressBound(plain.size());
  out.resize(start + bound);
  const size_t size = ZSTD_compress2(context_.get(), out.data() + start, bound, plain.data(), plain.size());
  if (ZSTD_isError(size) != 0) fail("cannot compress: {}", ZSTD_getErrorName(size));
  out.resize(start + size);
  const auto stored_size = static_cast<uint32_t>(size);
  std::memcpy(out.data() + start - sizeof stored_size, &stored_size, sizeof stored_size);
}

Decompressor::Decompressor() : context_(ZSTD_createDCtx(), ZSTD_freeDCtx) {
  if (!context_) throw std::bad_alloc();
}

size_t Decompressor::take_frame(ByteReader& reader, std::span<char> buffer) {
  const std::string_view frame = reader.take(reader.get<uint32_t>());
  const size_t size = ZSTD_decompressDCtx(context_.get(), buffer.data(), buffer.size(), frame.data(), frame.size());
  reader.require(ZSTD_isError(size) == 0, "a section does not decompress");
  return size;
}

}  // namespace shardvec
