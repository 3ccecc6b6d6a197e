#include "fields.hpp"

#include <algorithm>

namespace shardvec {
namespace {

// Where the quoted cell that starts the text ends, if it is one.
std::optional<size_t> closing_quote(std::string_view text, char separator) {
  if (!text.starts_with('"')) return std::nullopt;
  size_t at = text.find('"', 1);
  while (at != kNowhere && text.substr(at).starts_with("\"\"")) at = text.find('"', at + 2);
  if (at == kNowhere) return std::nullopt;
  const size_t next = text.find_first_not_of(" \r", at + 1);
  return next == kNowhere || text[next] == separator ? std::optional(at) : std::nullopt;
}

}  // namespace

std::optional<double> parse_decimal(std::string_view field) {
  const size_t comma = field.find(',');
  if (comma == kNowhere) return parse_number<double>(field);
  if (comma + 1 == field.size()) return std::nullopt;
  return parse_number<double>(std::string(field).replace(comma, 1, "."));
}

Cells split_words(std::string_view line) {
  Cells words;
  for (std::string_view word = take_field(line); !word.empty(); word = take_field(line)) words.emplace_back(word);
  return words;
}

Cells split_cells(std::string_view line, char separator) {
  if (separator == ' ') return split_words(line);
  Cells cells;
  for (size_t end = 0; end != kNowhere; line.remove_prefix(std::min(line.size(), end + 1))) {
    while (line.starts_with(' ')) line.remove_prefix(1);
    const std::optional<size_t> quote = closing_quote(line, separator);
    end = line.find(separator, quote.value_or(0));
    std::string& cell = cells.emplace_back(quote ? "" : trim_gaps(line.substr(0, end)));
    for (size_t at = 1; at < quote.value_or(0); at += line[at] == '"' ? 2 : 1) cell += line[at];
  }
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
  return cells;
}

std::string heading_key(std::string_view heading) {
  std::string key = ascii_lower(heading);
  std::erase_if(
      key, [](char byte) { return static_cast<unsigned char>(byte) < 0x80 && !is_letter(byte) && !is_digit(byte); });
  return key;
}

bool is_word_heading(std::string_view heading) {
  std::string key = ascii_lower(trim_gaps(heading));
  if (key.ends_with('s')) key.pop_back();
  return key == "word" || key == "term" || key == "token";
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
