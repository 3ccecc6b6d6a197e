// The layers between a file and its text are each a Stream over the one below. One thread uses a stack at a time.
#pragma once

#include <memory>
#include <string_view>

#include "core/byte_source.hpp"
#include "core/file.hpp"

namespace shardvec {

// A ByteSource whose next bytes can be seen before they are taken, since every format is told by its content.
class Stream : public ByteSource {
 public:
  static constexpr size_t kPieceBytes = size_t{64} << 10;

  explicit Stream(std::string name) : name_(std::move(name)) {}

  size_t read(std::span<char> buffer) final;
  const std::string& name() const final { return name_; }

  // At least that many bytes, unless the stream ends first. Valid until the next peek or read.
  std::string_view peek(size_t bytes);
  // Whatever is at hand; empty only at the end.
  std::string_view peek_some() { return peek(taken_ == ahead_.size() ? kPieceBytes : 1); }
  // Takes bytes that have been peeked at.
  void skip(size_t bytes) { taken_ += bytes; }

 protected:
  // Writes some bytes to a buffer that is not empty. 0 means the end.
  virtual size_t produce(std::span<char> buffer) = 0;

 private:
  size_t fill(std::span<char> buffer);

  std::string name_;
  std::string ahead_;
  size_t taken_ = 0;
  bool ended_ = false;
};

using StreamPointer = std::unique_ptr<Stream>;

// Adds what it reads to `bytes_read`, if given.
StreamPointer open_stream(const Path& path, uint64_t* bytes_read = nullptr);
// Borrows the bytes.
StreamPointer memory_stream(std::string name, std::string_view bytes);

// Returns the stream itself if it is not compressed.
StreamPointer decompress(StreamPointer stream);

[[noreturn]] void fail_stream(std::string_view name, std::string_view format, std::string_view detail);

}  // namespace shardvec
