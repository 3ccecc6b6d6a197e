#include "block_codec.hpp"

namespace shardvec {

// Whether a varint goes on is a coin toss to the branch predictor, so both directions are written without branches.

std::string BlockEncoder::encode(std::span<const Symbol> symbols) {
  std::string block;
  char* const plane = plane_.data();
  Symbol* const rest = rest_.data();
  while (!symbols.empty()) {
    size_t continued = 0;
    for (size_t at = 0; at < symbols.size(); ++at) {
      const Symbol value = symbols[at];
      const Symbol more = value >= 0x80 ? 1 : 0;
      plane[at] = static_cast<char>((value & 0x7f) | (more << 7));
      rest[continued] = value >> 7;
      continued += more;
    }
    compressor_.append_frame(block, {plane, symbols.size()});
    symbols = {rest, continued};
  }
  return block;
}

std::span<const Symbol> BlockDecoder::decode(ByteReader reader) {
  std::array<std::span<char>, kMaxPlanes> planes;
  size_t plane_count = 0;
  for (; reader.remaining() > 0; ++plane_count) {
    reader.require(plane_count < kMaxPlanes, "a block has too many planes");
    const std::span<char> buffer = std::span(planes_).subspan(plane_count * kMaxBlockSymbols, kMaxBlockSymbols);
    planes[plane_count] = buffer.first(decompressor_.take_frame(reader, buffer));
  }
  size_t count = 0;
  while (plane_count > 0) {
    const std::span<const char> plane = planes[--plane_count];
    values_.swap(higher_);
    Symbol* const values = values_.data();
    const Symbol* const higher = higher_.data();
    size_t used = 0;
    for (size_t at = 0; at < plane.size(); ++at) {
      const Symbol byte = static_cast<uint8_t>(plane[at]);
      const Symbol more = byte >> 7;
      values[at] = (byte & 0x7f) | ((higher[used] << 7) & (0 - more));
      used += more;
    }
    reader.require(used == count, "a block's planes disagree");
    count = plane.size();
  }
  return {values_.data(), count};
}

}  // namespace shardvec
