// Counts the bytes read from one input file and those that they unpack to, through every layer. Threads may share it.
#pragma once

#include <atomic>
#include <cstdint>
#include <string>

namespace shardvec {

class InputMeter {
 public:
  // Small files may unpack to this much, whatever their ratio.
  static constexpr uint64_t kFreeBytes = uint64_t{64} << 20;
  static constexpr uint64_t kUsualRatio = 500;

  // A `ratio` of 0 sets no limit. What is read is also added to `progress`, if given.
  InputMeter(std::string name, uint64_t ratio, std::atomic<uint64_t>* progress = nullptr)
      : name_(std::move(name)), ratio_(ratio), progress_(progress) {}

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

}  // namespace shardvec
