#include "corpus_tools/records/json_text.hpp"

#include <fmt/core.h>

#include <charconv>

#include "text/strings.hpp"

namespace shardvec {
namespace {

// The surrogate that an escape at the start of the text stands for, or 0.
unsigned surrogate_at(std::string_view text) {
  unsigned unit = 0;
  if (text.size() >= 6 && text.starts_with("\\u")) std::from_chars(text.data() + 2, text.data() + 6, unit, 16);
  return unit >= 0xd800 && unit <= 0xdfff ? unit : 0;
}

bool is_huge_number(std::string_view text) {
  constexpr size_t kSafeDigits = 18;
  if (text.size() > kSafeDigits && text.find_first_not_of("-0123456789") == kNowhere) return true;
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  return error == std::errc::result_out_of_range && end == text.data() + text.size();
}

// Where the string that opens there closes, or kNowhere.
size_t json_string_end(std::string_view text, size_t at) {
  while ((at = text.find('"', at + 1)) != kNowhere) {
    const size_t backslashes = at - 1 - text.find_last_not_of('\\', at - 1);
    if (backslashes % 2 == 0) break;
  }
  return at;
}

}  // namespace

size_t json_value_size(std::string_view text) {
  if (text.substr(0, 1).find_first_of("[{\"") == kNowhere) return text.find_first_of(",[]{}\" \t\n", 1);
  size_t depth = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    if (letter == '"' && (at = json_string_end(text, at)) == kNowhere) break;
    if (letter == '[' || letter == '{') ++depth;
    if (letter == ']' || letter == '}') --depth;
    if (depth == 0) return at + 1;
  }
  return kNowhere;
}

std::string mended_json(std::string_view line) {
  std::string out;
  bool in_string = false;
  while (!line.empty()) {
    size_t size = 1;
    std::string replacement;
    if (in_string && line[0] == '\\') {
      const unsigned unit = surrogate_at(line);
      const bool is_pair = unit != 0 && unit < 0xdc00 && surrogate_at(line.substr(6)) >= 0xdc00;
      size = is_pair ? 12 : unit != 0 ? 6 : 2;
      if (unit != 0 && !is_pair) replacement = " ";
    } else if (line[0] == '"') {
      in_string = !in_string;
    } else if (!in_string) {
      size = std::max<size_t>(1, line.substr(0, line.find_first_of(",:[]{}\" \t\n")).size());
      const std::string_view value = line.substr(0, size);
      if (value == "NaN" || value == "Infinity" || value == "-Infinity") replacement = "null";
      if (is_huge_number(value)) replacement = fmt::format("\"{}\"", value);
    }
    out += replacement.empty() ? line.substr(0, size) : replacement;
    line.remove_prefix(std::min(size, line.size()));
  }
  return out;
}

}  // namespace shardvec
