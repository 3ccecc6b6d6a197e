// Lines, fields and numbers in text, for the module's readers.
#pragma once

#include <charconv>
#include <optional>
#include <string>
#include <string_view>

namespace shardvec {

constexpr bool is_blank(char letter) { return letter == ' ' || letter == '\t' || letter == '\r'; }

inline std::string_view trim(std::string_view text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

// Removes the line and its newline from `text`.
inline std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(text.size(), line.size() + 1));
  return line;
}

// Removes the next run of non-blanks from `text`. Empty at the end.
inline std::string_view take_field(std::string_view& text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  size_t size = 0;
  while (size < text.size() && !is_blank(text[size])) ++size;
  const std::string_view field = text.substr(0, size);
  text.remove_prefix(size);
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

// The bytes of the UTF-8 character that starts the text, or 0 if it is malformed.
size_t character_size(std::string_view text);
// With \xNN for each byte that is not UTF-8, and _ for ASCII white space.
std::string repair_word(std::string_view word);
// Short and printable, for a message.
std::string excerpt(std::string_view text);

}  // namespace shardvec
