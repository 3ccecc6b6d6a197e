// Lines, fields and numbers in text, for the module's readers.
#pragma once

#include <algorithm>
#include <charconv>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "corpus_tools/input/encoding.hpp"
#include "corpus_tools/strings.hpp"

namespace shardvec {

// Other control characters can be part of a word.
constexpr bool is_gap(char letter) { return letter == ' ' || letter == '\t' || letter == '\r'; }

inline std::string_view trim_gaps(std::string_view text) {
  while (!text.empty() && is_gap(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_gap(text.back())) text.remove_suffix(1);
  return text;
}

// Removes the line and its newline from `text`.
inline std::string_view take_line(std::string_view& text) { return take_until(text, '\n'); }

// Removes the next run of non-blanks from `text`. Empty at the end.
inline std::string_view take_field(std::string_view& text) {
  while (!text.empty() && is_gap(text.front())) text.remove_prefix(1);
  size_t size = 0;
  while (size < text.size() && !is_gap(text[size])) ++size;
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

// The same, with a comma in place of the point if it has one.
std::optional<double> parse_decimal(std::string_view field);

inline bool is_digits(std::string_view field) { return !field.empty() && std::ranges::all_of(field, is_digit); }

using Cells = std::vector<std::string>;

// The runs of characters between spaces and tabs.
Cells split_words(std::string_view line);
// Trimmed and unquoted, without empty cells at the end. A space as the separator means split_words.
Cells split_cells(std::string_view line, char separator);
// Only a heading's letters and digits, in lower case: "Human (mean)" is humanmean.
std::string heading_key(std::string_view heading);
// "word", "Term" and the like.
bool is_word_heading(std::string_view heading);

// Short and printable, for a message.
std::string excerpt(std::string_view text);

}  // namespace shardvec
