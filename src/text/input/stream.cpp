#include "text/input/stream.hpp"

#include <fcntl.h>

#include <utility>

#include "core/error.hpp"

namespace shardvec {

void InputMeter::add_read(uint64_t bytes) {
  read_ += bytes;
  if (progress_ != nullptr) *progress_ += bytes;
}

void InputMeter::check(uint64_t unpacked) const {
  if (ratio_ == 0 || unpacked <= kFreeBytes || unpacked / ratio_ <= (size_ > 0 ? size_ : read_)) return;
  fail(
      "{}: it unpacks to over {} times its size, as a zip bomb does; if it is sound, unpack it first, or pack it with "
      "⟦max-expansion⟧ 0",
      name_, ratio_);
}

size_t Stream::fill(std::span<char> buffer) {
  size_t done = 0;
  while (done < buffer.size() && !ended_) {
    const size_t got = produce_(buffer.subspan(done));
    if (unpacks_) meter_->add_unpacked(got);
    ended_ = got == 0;
    done += got;
    produced_ += got;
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
  const auto file = std::make_shared<File>(File::open(path));
  // A roomy pipe lets its writer work while we do. Anything else refuses, which is harmless.
  ::fcntl(file->descriptor(), F_SETPIPE_SZ, 1 << 20);
  const auto produce = [file, meter](std::span<char> buffer) {
    const size_t got = file->read(buffer);
    meter->add_read(got);
    return got;
  };
  auto stream = std::make_shared<Stream>(file->name(), produce, std::move(meter));
  // Standard input may have been read in part.
  if (path != "-" && file->is_regular()) stream->stored = {file, 0, file->size()};
  return stream;
}

StreamPointer memory_stream(const std::string& name, std::string_view bytes) {
  const auto produce = [bytes](std::span<char> buffer) mutable {
    const size_t got = bytes.copy(buffer.data(), buffer.size());
    bytes.remove_prefix(got);
    return got;
  };
  return std::make_shared<Stream>(name, produce, std::make_shared<InputMeter>(name, 0));
}

void fail_stream(std::string_view name, std::string_view format, std::string_view detail) {
  fail("{}: the {} data is truncated or damaged ({}); download or copy the file again", name, format, detail);
}

void fail_stream_at(std::string_view name, std::string_view format, std::string_view detail, uint64_t byte) {
  fail_stream(name, format, fmt::format("{}, near byte {}", detail, byte));
}

}  // namespace shardvec
