#include "fields.hpp"

#include <fmt/core.h>

namespace shardvec {

size_t character_size(std::string_view text) {
  const auto byte = [&](size_t index) { return static_cast<unsigned char>(text[index]); };
  const unsigned lead = byte(0);
  if (lead < 0x80) return 1;
  if (lead < 0xC2 || lead > 0xF4) return 0;
  const size_t size = 2 + size_t{lead >= 0xE0} + size_t{lead >= 0xF0};
  if (size > text.size()) return 0;
  unsigned code = lead & (0x7FU >> size);
  for (size_t index = 1; index < size; ++index) {
    if ((byte(index) & 0xC0) != 0x80) return 0;
    code = code << 6 | (byte(index) & 0x3FU);
  }
  const bool overlong = (size == 3 && code < 0x800) || (size == 4 && code < 0x10000);
  const bool surrogate = code >= 0xD800 && code <= 0xDFFF;
  return overlong || surrogate || code > 0x10FFFF ? 0 : size;
}

std::string repair_word(std::string_view word) {
  std::string repaired;
  while (!word.empty()) {
    const size_t size = character_size(word);
    if (size == 0) {
      repaired += fmt::format("\\x{:02x}", static_cast<unsigned char>(word[0]));
    } else {
      repaired += is_blank(word[0]) || word[0] == '\n' ? "_" : word.substr(0, size);
    }
    word.remove_prefix(std::max<size_t>(size, 1));
  }
  return repaired;
}

std::string excerpt(std::string_view text) {
  std::string shown;
  while (!text.empty() && shown.size() < 40) {
    const size_t size = character_size(text);
    const bool is_control = (static_cast<unsigned char>(text[0]) < ' ' && text[0] != '\t') || text[0] == '\x7F';
    shown += size == 0 || is_control ? "?" : text.substr(0, size);
    text.remove_prefix(std::max<size_t>(size, 1));
  }
  return text.empty() ? shown : shown + "...";
}

}  // namespace shardvec
