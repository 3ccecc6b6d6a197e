#include "core/bytes.hpp"

#include <xxhash.h>

#include "core/error.hpp"

namespace shardvec {

uint64_t checksum(std::string_view bytes, uint64_t seed) {
  return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

std::string checksum_text(uint64_t value) { return fmt::format("{:016x}", value); }

void fail_damaged(std::string_view file_name, std::string_view detail) {
  fail("{}: the file is damaged ({}); copy it or make it again", file_name, detail);
}

uint64_t ByteReader::get_varint() {
  uint64_t value = 0;
  for (unsigned shift = 0; shift < 64; shift += 7) {
    const auto byte = get<uint8_t>();
    value |= uint64_t{byte & 0x7fU} << shift;
    if (byte < 0x80) return value;
  }
  fail_damaged(file_name_, "a number is too long");
}

}  // namespace shardvec
