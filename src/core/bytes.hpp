// Little-endian encoding, and checksums. Every read is checked against the end of its buffer.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <span>
#include <string>
#include <string_view>

namespace shardvec {

static_assert(std::endian::native == std::endian::little, "shardvec needs a little-endian machine");

// XXH3, 64 bits.
uint64_t checksum(std::string_view bytes, uint64_t seed = 0);
std::string checksum_text(uint64_t value);

template <class T>
std::string_view as_bytes(std::span<T> values) {
  return {reinterpret_cast<const char*>(values.data()), values.size_bytes()};
}

template <class T>
void put(std::string& out, T value) {
  out.append(reinterpret_cast<const char*>(&value), sizeof value);
}

inline void put_varint(std::string& out, uint64_t value) {
  for (; value >= 0x80; value >>= 7) out.push_back(static_cast<char>(value | 0x80));
  out.push_back(static_cast<char>(value));
}

inline void put_string(std::string& out, std::string_view text) {
  put_varint(out, text.size());
  out.append(text);
}

[[noreturn]] void fail_damaged(std::string_view file_name, std::string_view detail);

// Borrows both its arguments.
class ByteReader {
 public:
  ByteReader(std::string_view bytes, std::string_view file_name) : rest_(bytes), file_name_(file_name) {}

  std::string_view take(uint64_t size) {
    require(size <= rest_.size(), "a field runs past the end of its section");
    const std::string_view taken = rest_.substr(0, size);
    rest_.remove_prefix(size);
    return taken;
  }

  template <class T>
  T get() {
    T value;
    std::memcpy(&value, take(sizeof value).data(), sizeof value);
    return value;
  }

  // A reader of other bytes from the same file.
  ByteReader over(std::string_view bytes) const { return {bytes, file_name_}; }
  uint64_t get_varint();
  std::string_view get_string() { return take(get_varint()); }
  size_t remaining() const { return rest_.size(); }

  void require(bool holds, std::string_view detail) const {
    if (!holds) fail_damaged(file_name_, detail);
  }

 private:
  std::string_view rest_;
  std::string_view file_name_;
};

}  // namespace shardvec
