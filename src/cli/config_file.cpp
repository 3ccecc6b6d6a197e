#include <array>
#include <set>

#include "cli/command.hpp"
#include "core/error.hpp"
#include "files/guard.hpp"
#include "text/strings.hpp"

namespace shardvec::cli {
namespace {

// With those that word processors and web pages put in: a no-break space, a zero-width one, and a byte order mark.
constexpr std::array<std::string_view, 5> kConfigSpaces = {" ", "\t", "\u00A0", "\u200B", "\uFEFF"};
constexpr std::array<std::pair<std::string_view, std::string_view>, 4> kConfigQuotes = {
    {{"\"", "\""}, {"'", "'"}, {"\u201C", "\u201D"}, {"\u2018", "\u2019"}}};

std::string_view without_spaces(std::string_view text) {
  for (size_t before = kNowhere; text.size() != before;) {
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
    if (end == kNowhere) fail<UsageError>("the value {} has no closing quote; add it", text);
    for (; end != kNowhere; end = text.find(close, end + 1)) {
      if (is_only_comment(text.substr(end + close.size()))) return text.substr(open.size(), end - open.size());
    }
  }
  if (is_free_text && text.size() > 1 && text[0] == '#' && text[1] != ' ')
    fail<UsageError>("{} could be a value or a comment; put it in quotes, or a space after the #", text);
  for (size_t mark = text.find('#'); mark != kNowhere; mark = text.find('#', mark + 1)) {
    const std::string_view value = without_spaces(text.substr(0, mark));
    if (!is_free_text || mark == 0 || value.size() < mark || text.substr(mark).starts_with("# ")) return value;
  }
  return text;
}

}  // namespace

void store_config(Options& options, std::string_view text, std::string_view file_name) {
  std::set<const Option*> from_file;
  for (size_t number = 1; !text.empty(); ++number) {
    const std::string_view line = take_until(text, '\n');
    if (is_only_comment(line)) continue;
    try {
      const size_t equals = line.find('=');
      if (equals == kNowhere || line.find('#') < equals)
        fail<UsageError>("'{}' sets nothing; write one `name = value` a line", without_spaces(line.substr(0, 80)));
      const std::string_view typed = without_spaces(line.substr(0, equals));
      Option& option = options.at(ascii_lower(typed.substr(typed.starts_with("--") ? 2 : 0)), typed);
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

}  // namespace shardvec::cli
