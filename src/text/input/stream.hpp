// The layers between a file and its text are each a Stream over the one below. One thread uses a stack at a time.
#pragma once

#include <memory>
#include <string_view>

#include "core/byte_source.hpp"
#include "files/file.hpp"
#include "text/input/meter.hpp"

namespace shardvec {

// A ByteSource whose next bytes can be seen before they are taken, since every format is told by its content.
class Stream : public ByteSource {
 public:
  static constexpr size_t kPieceBytes = size_t{64} << 10;

  // The bytes of a stream that `unpacks` count against the meter's limit.
  explicit Stream(std::string name, std::shared_ptr<InputMeter> meter = {}, bool unpacks = false)
      : name_(std::move(name)), meter_(std::move(meter)), unpacks_(unpacks) {}

  size_t read(std::span<char> buffer) final;
  const std::string& name() const final { return name_; }
  // Null for text that has been decoded.
  const std::shared_ptr<InputMeter>& meter() const { return meter_; }
  // The file, if the stream is all of one that can be read in any order.
  virtual const File* seekable_file() const { return nullptr; }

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
  std::shared_ptr<InputMeter> meter_;
  bool unpacks_;
  std::string ahead_;
  size_t taken_ = 0;
  bool ended_ = false;
};

using StreamPointer = std::unique_ptr<Stream>;

StreamPointer open_stream(const Path& path, std::shared_ptr<InputMeter> meter);
// Borrows the bytes.
StreamPointer memory_stream(const std::string& name, std::string_view bytes);

// Returns the stream itself if it is not compressed.
StreamPointer decompress(StreamPointer stream);
// About what undoing its outer compression will take, told from its header.
uint64_t decoder_memory(Stream& stream);

[[noreturn]] void fail_stream(std::string_view name, std::string_view format, std::string_view detail);

}  // namespace shardvec
