#include "corpus_tools/input/stream.hpp"

#include <fcntl.h>

#include <algorithm>
#include <utility>

#include "core/error.hpp"

namespace shardvec {
namespace {

class FileStream : public Stream {
 public:
  FileStream(File file, uint64_t* bytes_read) : Stream(file.name()), file_(std::move(file)), bytes_read_(bytes_read) {
    // A roomy pipe lets its writer work while we do. Anything else refuses, which is harmless.
    ::fcntl(file_.descriptor(), F_SETPIPE_SZ, 1 << 20);
  }

 private:
  size_t produce(std::span<char> buffer) override {
    const size_t got = file_.read(buffer);
    if (bytes_read_ != nullptr) *bytes_read_ += got;
    return got;
  }

  File file_;
  uint64_t* bytes_read_;
};

class MemoryStream : public Stream {
 public:
  MemoryStream(std::string name, std::string_view bytes) : Stream(std::move(name)), rest_(bytes) {}

 private:
  size_t produce(std::span<char> buffer) override {
    const size_t got = rest_.copy(buffer.data(), buffer.size());
    rest_.remove_prefix(got);
    return got;
  }

  std::string_view rest_;
};

}  // namespace

size_t Stream::fill(std::span<char> buffer) {
  size_t done = 0;
  while (done < buffer.size() && !ended_) {
    const size_t got = produce(buffer.subspan(done));
    ended_ = got == 0;
    done += got;
  }
  return done;
}

size_t Stream::read(std::span<char> buffer) {
  const size_t seen = ahead_.copy(buffer.data(), buffer.size(), taken_);
  taken_ += seen;
  return seen + fill(buffer.subspan(seen));
}

std::string_view Stream::peek(size_t bytes) {
  if (ahead_.size() - taken_ < bytes && !ended_) {
    ahead_.erase(0, std::exchange(taken_, 0));
    const size_t held = ahead_.size();
    ahead_.resize(bytes);
    ahead_.resize(held + fill(std::span(ahead_).subspan(held)));
  }
  return std::string_view(ahead_).substr(taken_);
}

StreamPointer open_stream(const Path& path, uint64_t* bytes_read) {
  return std::make_unique<FileStream>(File::open(path), bytes_read);
}

StreamPointer memory_stream(std::string name, std::string_view bytes) {
  return std::make_unique<MemoryStream>(std::move(name), bytes);
}

void fail_stream(std::string_view name, std::string_view format, std::string_view detail) {
  fail("{}: the {} data is truncated or damaged ({}); download or copy the file again", name, format, detail);
}

}  // namespace shardvec
