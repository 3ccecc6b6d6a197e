// Small helpers for scanning text.
#pragma once

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace shardvec {

inline constexpr size_t kNowhere = std::string_view::npos;

constexpr bool is_ascii(char byte) { return static_cast<uint8_t>(byte) < 0x80; }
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

// Other control characters can be part of a word in a vector file.
constexpr bool is_gap(char letter) { return letter == ' ' || letter == '\t' || letter == '\r'; }

inline std::string_view trim_gaps(std::string_view text) {
  while (!text.empty() && is_gap(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_gap(text.back())) text.remove_suffix(1);
  return text;
}

// Removes the next run of what is no gap from `text`. Empty at the end.
inline std::string_view take_field(std::string_view& text) {
  while (!text.empty() && is_gap(text.front())) text.remove_prefix(1);
  const std::string_view field(text.begin(), std::ranges::find_if(text, is_gap));
  text.remove_prefix(field.size());
  return field;
}

// The whole field must be the number. "nan" and "inf" count as numbers.
template <class T>
std::optional<T> parse_number(std::string_view field) {
  if (field.starts_with('+')) field.remove_prefix(1);
  T value{};
  const auto [end, error] = std::from_chars(field.data(), field.data() + field.size(), value);
  return error == std::errc() && end == field.data() + field.size() ? std::optional(value) : std::nullopt;
}

// The same, with a comma in place of the point if it has one.
std::optional<double> parse_decimal(std::string_view field);
inline bool is_digits(std::string_view field) { return !field.empty() && std::ranges::all_of(field, is_digit); }

inline bool is_among(std::string_view text, std::initializer_list<std::string_view> choices) {
  return std::ranges::find(choices, text) != choices.end();
}

std::vector<std::string> split_fields(std::string_view line);
// Trimmed, and without the blank ones.
std::vector<std::string> split_lines(std::string_view text);
// Also without the invisible spaces that spreadsheets and web pages add.
std::string_view without_padding(std::string_view text);
// Short and printable, for a message.
std::string excerpt(std::string_view text);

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
