// The one place that uses Boost.Program_options.
#include <boost/program_options.hpp>

#include "cli/command.hpp"
#include "core/error.hpp"
#include "files/guard.hpp"
#include "text/text_files.hpp"

namespace shardvec::cli {
namespace {

namespace po = boost::program_options;

// Boost lets a flag take no value, or else gives it the next argument. So it is told only of flags' letters, and passes
// on their long names, with any value, as unknown.
po::options_description describe(const Options& options) {
  po::options_description description;
  for (const Option& option : options.all()) {
    const std::string letter = option.letter == '\0' ? "" : std::string{',', option.letter};
    if (option.is_flag() && !letter.empty()) description.add_options()(letter.c_str(), "");
    if (!option.is_flag() && !option.is_positional)
      description.add_options()((option.name + letter).c_str(), po::value<std::string>(), "");
  }
  return description;
}

Option& next_positional(Options& options, const std::string& text) {
  for (Option& option : options.all()) {
    if (option.is_positional && (option.is_repeatable() || !option.was_given)) return option;
  }
  fail<UsageError>("unexpected argument '{}'", text);
}

std::string long_name(const Options& options, const po::option& item, const std::string& typed) {
  // No name ends in a space, so a long option with one dash is refused, with the right spelling.
  if (item.unregistered && !typed.starts_with("--")) return typed.substr(1) + ' ';
  for (const Option& option : options.all()) {
    if (item.string_key == std::string{'-', option.letter}) return option.name;
  }
  return item.string_key;
}

// A repeated option keeps its last value, so that a script can override what it was given.
void parse_command_line(Options& options, const Arguments& arguments) {
  const po::options_description description = describe(options);
  // Abbreviations would break whenever an option is added.
  const int style = po::command_line_style::unix_style & ~po::command_line_style::allow_guessing;
  const po::parsed_options parsed =
      po::command_line_parser(arguments).options(description).style(style).allow_unregistered().run();
  for (const po::option& item : parsed.options) {
    const std::string text = item.value.empty() ? "" : item.value.front();
    const std::string typed = item.original_tokens.empty() ? item.string_key : item.original_tokens.front();
    note_typed(text);
    if (item.position_key >= 0) {
      next_positional(options, text).store(text);
    } else {
      options.store(long_name(options, item, typed), text, typed);
    }
  }
}

}  // namespace

std::vector<CommandInfo>& commands() {
  static std::vector<CommandInfo> all;
  return all;
}

void Command::declare_common_options() {
  for (Option& option : declared.all()) {
    for (std::string* text : {&option.help, &option.default_text}) *text = spell_settings(*text, Spelling::flag);
  }
  declared.section("Common options");
  declared.setting("config", config, "Read options from `name = value` lines; the command line wins");
  declared.setting("quiet", quiet, "Log only warnings and errors").short_name('q');
  declared.setting("verbose", verbose, "Log details too").short_name('v');
  declared.setting("help", help, "Show this help").short_name('h');
}

void Command::parse(const Arguments& arguments) {
  try {
    parse_command_line(declared, arguments);
  } catch (const po::error& error) {
    throw UsageError(error.what());
  }
  if (!config.empty()) store_config(declared, read_text_file(config), config);
  if (declared.given("json")) reserve_standard_output("--json");
}

Arguments repeat_flag(const Arguments& arguments, std::string_view flag, size_t most) {
  Arguments repeated;
  size_t room = 0;
  for (const std::string& argument : arguments) {
    if (argument.starts_with('-') && argument != "-") {
      room = argument == flag ? most : argument.starts_with(std::string(flag) + '=') ? most - 1 : 0;
    } else if (room > 0) {
      if (room-- < most) repeated.emplace_back(flag);
    }
    repeated.push_back(argument);
  }
  return repeated;
}

}  // namespace shardvec::cli
