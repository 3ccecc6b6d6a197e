// The layers between a file and its text are each a Stream over the one below. One thread uses a stack at a time.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "files/file.hpp"

namespace shardvec {

// Counts the bytes read from one input file and those that they unpack to, through every layer. Threads may share it.
class InputMeter {
 public:
  // Small files may unpack to this much, whatever their ratio.
  static constexpr uint64_t kFreeBytes = uint64_t{64} << 20;
  static constexpr uint64_t kUsualRatio = 500;

  // A `ratio` of 0 sets no limit. What is read is also added to `progress`, if given.
  InputMeter(const Path& path, uint64_t ratio, std::atomic<uint64_t>* progress = nullptr)
      : name_(input_name(path)), ratio_(ratio), progress_(progress) {}

  void add_read(uint64_t bytes);
  // For a file that is read out of order: the limit then follows its size, and not what has been read so far.
  void set_size(uint64_t bytes) { size_ = bytes; }
  // Both throw past the limit.
  void add_unpacked(uint64_t bytes) { check(unpacked_ += bytes); }
  void check(uint64_t unpacked) const;

 private:
  std::string name_;
  uint64_t ratio_;
  std::atomic<uint64_t>* progress_;
  std::atomic<uint64_t> read_ = 0;
  std::atomic<uint64_t> size_ = 0;
  std::atomic<uint64_t> unpacked_ = 0;
};

struct FileRange {
  std::shared_ptr<const File> file;
  uint64_t begin = 0;
  uint64_t end = 0;
};

// Bytes read once, in order. The next can be seen before they are taken, since every format is told by its content.
class Stream {
 public:
  static constexpr size_t kPieceBytes = size_t{64} << 10;
  // Writes some bytes to a buffer that is not empty. 0 means the end.
  using Produce = std::function<size_t(std::span<char>)>;

  // The bytes of a stream that `unpacks` count against the meter's limit.
  Stream(std::string name, Produce produce, std::shared_ptr<InputMeter> meter = {}, bool unpacks = false)
      : name_(std::move(name)), produce_(std::move(produce)), meter_(std::move(meter)), unpacks_(unpacks) {}

  // Fills the buffer unless the bytes end first, and returns how many were read.
  size_t read(std::span<char> buffer);
  const std::string& name() const { return name_; }
  // Null for text that has been decoded.
  const std::shared_ptr<InputMeter>& meter() const { return meter_; }

  // At least that many bytes, unless the stream ends first. Valid until the next peek or read.
  std::string_view peek(size_t bytes);
  // Whatever is at hand; empty only at the end.
  std::string_view peek_some() { return peek(taken_ == ahead_.size() ? kPieceBytes : 1); }
  // Takes bytes that have been peeked at.
  void skip(size_t bytes) { taken_ += bytes; }
  // How many have been taken.
  uint64_t position() const { return produced_ - (ahead_.size() - taken_); }

  // Where all of its bytes lie just as they are, if that is in a file that can be read in any order.
  std::optional<FileRange> stored;

 private:
  size_t fill(std::span<char> buffer);

  std::string name_;
  Produce produce_;
  std::shared_ptr<InputMeter> meter_;
  bool unpacks_;
  std::string ahead_;
  size_t taken_ = 0;
  uint64_t produced_ = 0;
  bool ended_ = false;
};

using StreamPointer = std::shared_ptr<Stream>;

StreamPointer open_stream(const Path& path, std::shared_ptr<InputMeter> meter);
// Borrows the bytes.
StreamPointer memory_stream(const std::string& name, std::string_view bytes);

class DecoderPool;
// Returns the stream itself if it is not compressed. Without a pool, only the thread that reads decodes.
StreamPointer decompress(StreamPointer stream, DecoderPool* pool = nullptr);
// About what undoing its outer compression will take, told from its header.
uint64_t decoder_memory(Stream& stream);

[[noreturn]] void fail_stream(std::string_view name, std::string_view format, std::string_view detail);
// `byte` is how far into the compressed stream its decoder had come.
[[noreturn]] void fail_stream_at(std::string_view name, std::string_view format, std::string_view detail,
                                 uint64_t byte);

}  // namespace shardvec
