#include "settings/config_file.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <set>

#include "core/error.hpp"
#include "files/guard.hpp"

namespace shardvec {
namespace {

constexpr size_t kAbsent = std::string_view::npos;
// With those that word processors and web pages put in: a no-break space, a zero-width one, and a byte order mark.
constexpr std::array<std::string_view, 5> kConfigSpaces = {" ", "\t", "\u00A0", "\u200B", "\uFEFF"};
constexpr std::array<std::pair<std::string_view, std::string_view>, 4> kConfigQuotes = {
    {{"\"", "\""}, {"'", "'"}, {"\u201C", "\u201D"}, {"\u2018", "\u2019"}}};

std::string_view without_spaces(std::string_view text) {
  for (size_t before = kAbsent; text.size() != before;) {
    before = text.size();
    for (const std::string_view space : kConfigSpaces) {
      if (text.starts_with(space)) text.remove_prefix(space.size());
      if (text.ends_with(space)) text.remove_suffix(space.size());
    }
  }
  return text;
}

bool is_only_comment(std::string_view text) {
  text = without_spaces(text);
  return text.empty() || text.front() == '#' || text.front() == ';';
}

// From what follows the equals sign. Only free text can hold a '#', and only between two other characters.
std::string_view config_value(std::string_view text, bool is_free_text) {
  text = without_spaces(text);
  for (const auto& [open, close] : kConfigQuotes) {
    // A quote alone stands for itself.
    if (!text.starts_with(open) || text == open) continue;
    size_t end = text.find(close, open.size());
    if (end == kAbsent) fail<UsageError>("the value {} has no closing quote; add it", text);
    for (; end != kAbsent; end = text.find(close, end + 1)) {
      if (is_only_comment(text.substr(end + close.size()))) return text.substr(open.size(), end - open.size());
    }
  }
  if (is_free_text && text.size() > 1 && text[0] == '#' && text[1] != ' ')
    fail<UsageError>("{} could be a value or a comment; put it in quotes, or a space after the #", text);
  for (size_t mark = text.find('#'); mark != kAbsent; mark = text.find('#', mark + 1)) {
    const std::string_view value = without_spaces(text.substr(0, mark));
    if (!is_free_text || mark == 0 || value.size() < mark || text.substr(mark).starts_with("# ")) return value;
  }
  return text;
}

Option& config_option(Options& options, std::string_view typed) {
  std::string name(typed.substr(typed.starts_with("--") ? 2 : 0));
  for (char& letter : name) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return options.at(name, typed);
}

}  // namespace

void store_config(Options& options, std::string_view text, std::string_view file_name) {
  std::set<const Option*> from_file;
  for (size_t number = 1; !text.empty(); ++number) {
    const std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(text.size(), line.size() + 1));
    if (is_only_comment(line)) continue;
    try {
      const size_t equals = line.find('=');
      if (equals == kAbsent || line.find('#') < equals)
        fail<UsageError>("'{}' sets nothing; write one `name = value` a line", without_spaces(line.substr(0, 80)));
      Option& option = config_option(options, without_spaces(line.substr(0, equals)));
      if (option.was_given && !from_file.contains(&option)) continue;
      const bool is_free_text = option.is_repeatable() || std::holds_alternative<std::string*>(option.target);
      const std::string value(config_value(line.substr(equals + 1), is_free_text));
      note_typed(value);
      option.store(value);
      from_file.insert(&option);
    } catch (const UsageError& error) {
      fail<UsageError>("{}: {} (line {})", file_name, error.what(), number);
    }
  }
}

}  // namespace shardvec
