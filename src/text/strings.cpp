#include "text/strings.hpp"

#include "text/input/encoding.hpp"

namespace shardvec {

std::optional<double> parse_decimal(std::string_view field) {
  const size_t comma = field.find(',');
  if (comma == kNowhere) return parse_number<double>(field);
  if (comma + 1 == field.size()) return std::nullopt;
  return parse_number<double>(std::string(field).replace(comma, 1, "."));
}

std::vector<std::string> split_fields(std::string_view line) {
  std::vector<std::string> fields;
  for (std::string_view field; !(field = take_field(line)).empty();) fields.emplace_back(field);
  return fields;
}

std::vector<std::string> split_lines(std::string_view text) {
  std::vector<std::string> lines;
  while (!text.empty()) lines.emplace_back(trim(take_until(text, '\n')));
  std::erase(lines, "");
  return lines;
}

std::string_view without_padding(std::string_view text) {
  for (size_t before = kNowhere; text.size() != before;) {
    text = trim(text);
    before = text.size();
    if (text.empty() || (is_ascii(text.front()) && is_ascii(text.back()))) break;
    for (const std::string_view space : {"\u00a0", "\u200b", "\ufeff"}) {
      if (text.starts_with(space)) text.remove_prefix(space.size());
      if (text.ends_with(space)) text.remove_suffix(space.size());
    }
  }
  return text;
}

std::string excerpt(std::string_view text) {
  std::string shown;
  while (!text.empty() && shown.size() < 40) {
    const size_t size = character_size(text);
    const bool is_control = (is_blank(text[0]) && text[0] != ' ' && text[0] != '\t') || text[0] == '\x7F';
    shown += size == 0 || is_control ? "?" : text.substr(0, size);
    text.remove_prefix(std::max<size_t>(size, 1));
  }
  return text.empty() ? shown : shown + "...";
}

}  // namespace shardvec
