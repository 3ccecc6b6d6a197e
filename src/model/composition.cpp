#include "model/composition.hpp"

#include <algorithm>

namespace shardvec {

void Composition::add_word(std::span<const Part> parts) {
  for (const Part part : parts) rows_ = std::max(rows_, part.row + 1);
  parts_.insert(parts_.end(), parts.begin(), parts.end());
  starts_.push_back(parts_.size());
  most_parts_ = std::max(most_parts_, parts.size());
  ++words_;
}

std::string Composition::encode() const {
  std::string bytes;
  for (uint32_t word = 0; word < words_ && !is_plain(); ++word) {
    put_varint(bytes, parts(word).size());
    bytes += as_bytes(parts(word));
  }
  return bytes;
}

Composition Composition::decode(ByteReader reader, uint32_t words) {
  if (reader.remaining() == 0) return words;
  Composition composition;
  while (reader.remaining() > 0) {
    std::vector<Part> parts;
    for (uint64_t left = reader.get_varint(); left > 0; --left) parts.push_back(reader.get<Part>());
    reader.require(!parts.empty() && std::ranges::count(parts, UINT32_MAX, &Part::row) == 0, "a word has no rows");
    composition.add_word(parts);
  }
  reader.require(composition.words() == words, "the words and their rows disagree");
  return composition;
}

}  // namespace shardvec
