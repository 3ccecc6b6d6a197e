// Large zeroed buffers, and rows of floats in them. Pages are placed by whichever thread touches them first.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <utility>

namespace shardvec {

inline constexpr size_t kCacheLine = 64;

constexpr uint64_t divide_up(uint64_t value, uint64_t divisor) { return (value + divisor - 1) / divisor; }
constexpr uint64_t round_up(uint64_t value, uint64_t multiple) { return divide_up(value, multiple) * multiple; }

// Aligned so that Linux can back it with huge pages, which it asks for.
class PageBuffer {
 public:
  PageBuffer() = default;
  explicit PageBuffer(size_t bytes);
  // A part of a file instead. Changes stay private.
  PageBuffer(int descriptor, const std::string& name, uint64_t offset, size_t bytes);
  PageBuffer(PageBuffer&& other) noexcept;
  PageBuffer& operator=(PageBuffer&& other) noexcept;
  ~PageBuffer();

  std::byte* data() const { return bytes_.data(); }
  size_t size() const { return bytes_.size(); }
  // Returns the whole pages of the first `bytes` to the system. They read as zero afterwards.
  void discard_front(size_t bytes) const;
  // Gives back the memory of a part of a file that has not been changed. Any other buffer keeps it.
  void evict() const;
  bool is_file() const { return is_file_; }
  void skip(size_t bytes) { bytes_ = bytes_.subspan(bytes); }

 private:
  std::span<std::byte> mapping_;
  std::span<std::byte> bytes_;
  bool is_file_ = false;
};

// Each row is padded with zeros to whole cache lines. Kernels sweep the padding, so it must stay zero.
class Matrix {
 public:
  Matrix() = default;
  Matrix(size_t rows, size_t dim) : Matrix(rows, dim, PageBuffer(rows * stride_for(dim) * sizeof(float))) {}
  Matrix(size_t rows, size_t dim, PageBuffer filled) : buffer_(std::move(filled)), rows_(rows), dim_(dim) {}

  static size_t stride_for(size_t dim) { return round_up(dim, kCacheLine / sizeof(float)); }

  size_t rows() const { return rows_; }
  size_t dim() const { return dim_; }
  // Floats from one row to the next.
  size_t stride() const { return stride_for(dim_); }
  float* data() { return reinterpret_cast<float*>(buffer_.data()); }
  const float* data() const { return reinterpret_cast<const float*>(buffer_.data()); }
  std::span<float> row(size_t index) { return {data() + index * stride(), dim_}; }
  std::span<const float> row(size_t index) const { return {data() + index * stride(), dim_}; }
  void keep_first(size_t rows) { rows_ = rows; }
  // Moves the first rows out, and gives up their memory as it goes.
  Matrix take_front(size_t rows);
  Matrix copy() const;
  void evict() const { buffer_.evict(); }
  bool is_file() const { return buffer_.is_file(); }

 private:
  PageBuffer buffer_;
  size_t rows_ = 0;
  size_t dim_ = 0;
};

inline void add_scaled(std::span<float> sum, const float* values, float weight) {
  for (float& value : sum) value += weight * *values++;
}

}  // namespace shardvec
