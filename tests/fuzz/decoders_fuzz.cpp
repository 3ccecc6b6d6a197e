// Any bytes decompress, or are an Error, on one thread and on several. For bzip2 and xz, the two agree.
#include <cstdlib>

#include "core/error.hpp"
#include "text/input/read_ahead.hpp"

namespace {

using namespace shardvec;

constexpr size_t kMostBytes = 1 << 20;

// Nothing for an Error, or for text that is too long to see whether it ends in one.
std::optional<std::string> text_of(std::string_view bytes, DecoderPool* pool) {
  try {
    const StreamPointer stream = decompress(memory_stream("input", bytes), pool);
    const std::string_view text = stream->peek(kMostBytes);
    return text.size() < kMostBytes ? std::optional(std::string(text)) : std::nullopt;
  } catch (const Error&) {
    return std::nullopt;
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const std::string_view bytes(reinterpret_cast<const char*>(data), size);
  DecoderPool pool(2, uint64_t{512} << 20);
  const bool must_agree = bytes.starts_with("BZh") || bytes.starts_with("\3757zXZ");
  // What zstd makes of damage that no checksum covers depends on the sizes of the reads.
  if (text_of(bytes, nullptr) != text_of(bytes, &pool) && must_agree) std::abort();
  return 0;
}
