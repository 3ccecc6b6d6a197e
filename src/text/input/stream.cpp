#include "text/input/stream.hpp"

#include <fcntl.h>

#include <algorithm>
#include <utility>

#include "core/error.hpp"

namespace shardvec {
namespace {

class FileStream : public Stream {
 public:
  FileStream(const Path& path, File file, std::shared_ptr<InputMeter> meter)
      : Stream(file.name(), std::move(meter)), file_(std::move(file)), is_stdin_(path == "-") {
    // A roomy pipe lets its writer work while we do. Anything else refuses, which is harmless.
    ::fcntl(file_.descriptor(), F_SETPIPE_SZ, 1 << 20);
  }

  // Standard input may have been read in part.
  const File* seekable_file() const override { return !is_stdin_ && file_.is_regular() ? &file_ : nullptr; }

 private:
  size_t produce(std::span<char> buffer) override {
    const size_t got = file_.read(buffer);
    meter()->add_read(got);
    return got;
  }

  File file_;
  bool is_stdin_;
};

class MemoryStream : public Stream {
 public:
  MemoryStream(const std::string& name, std::string_view bytes)
      : Stream(name, std::make_shared<InputMeter>(name, 0)), rest_(bytes) {}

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
    if (unpacks_) meter_->add_unpacked(got);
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

StreamPointer open_stream(const Path& path, std::shared_ptr<InputMeter> meter) {
  return std::make_unique<FileStream>(path, File::open(path), std::move(meter));
}

StreamPointer memory_stream(const std::string& name, std::string_view bytes) {
  return std::make_unique<MemoryStream>(name, bytes);
}

void fail_stream(std::string_view name, std::string_view format, std::string_view detail) {
  fail("{}: the {} data is truncated or damaged ({}); download or copy the file again", name, format, detail);
}

}  // namespace shardvec
