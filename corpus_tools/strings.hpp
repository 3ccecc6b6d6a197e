// Small helpers for scanning text.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

namespace shardvec {

inline constexpr size_t kNowhere = std::string_view::npos;

constexpr bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }
constexpr bool is_upper(char letter) { return letter >= 'A' && letter <= 'Z'; }
constexpr bool is_letter(char letter) { return is_upper(letter) || (letter >= 'a' && letter <= 'z'); }
// A space or an ASCII control character.
constexpr bool is_blank(char letter) { return static_cast<uint8_t>(letter) <= ' '; }
constexpr char to_lower(char letter) { return is_upper(letter) ? static_cast<char>(letter + ('a' - 'A')) : letter; }

inline std::string ascii_lower(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) letter = to_lower(letter);
  return lower;
}

inline std::string_view trim(std::string_view text) {
  // An escape starts a colour code, which the tokenizer drops only if it is whole.
  while (!text.empty() && is_blank(text.front()) && text.front() != '\x1b') text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

// Removes the text up to and including the separator, and returns it without the separator.
inline std::string_view take_until(std::string_view& text, char separator) {
  const std::string_view taken = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(text.size(), taken.size() + 1));
  return taken;
}

inline uint64_t count_lines(std::string_view text) {
  uint64_t lines = 0;
  // A tally of one byte vectorises several times better than a wide one.
  constexpr size_t kStride = 240;
  for (; text.size() >= kStride; text.remove_prefix(kStride)) {
    uint8_t tally = 0;
    for (size_t at = 0; at < kStride; ++at) tally = static_cast<uint8_t>(tally + (text[at] == '\n' ? 1 : 0));
    lines += tally;
  }
  return lines + static_cast<uint64_t>(std::ranges::count(text, '\n'));
}

}  // namespace shardvec
