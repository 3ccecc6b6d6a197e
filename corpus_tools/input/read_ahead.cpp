#include "corpus_tools/input/read_ahead.hpp"

#include "core/error.hpp"

namespace shardvec {
namespace {

constexpr size_t kMaxDecodedBytes = 3 << 20;

StreamPointer decode_start(const Path& path) {
  try {
    StreamPointer stream = decompress(open_stream(path));
    for (size_t wanted = 256 << 10; wanted <= kMaxDecodedBytes && stream->peek(wanted).size() == wanted;) {
      wanted += wanted / 2;
    }
    return stream;
  } catch (const Error&) {
    return nullptr;
  }
}

}  // namespace

void ReadAhead::add(const Path& path, bool is_small_file) {
  // The name is only a hint, which spares opening each plain file twice.
  const bool is_slow = is_small_file && (path.extension() == ".bz2" || path.extension() == ".xz");
  decoded_.push_back(is_slow ? std::async(std::launch::async, decode_start, path) : std::future<StreamPointer>());
}

StreamPointer ReadAhead::take() {
  std::future<StreamPointer> next = std::move(decoded_.front());
  decoded_.pop_front();
  return next.valid() ? next.get() : nullptr;
}

}  // namespace shardvec
