// The one place that uses Boost.Program_options.
#include <boost/program_options.hpp>
#include <sstream>

#include "cli/command.hpp"
#include "core/error.hpp"
#include "core/file.hpp"
#include "core/text.hpp"

namespace shardvec::cli {
namespace {

namespace po = boost::program_options;

po::options_description describe(const Options& options) {
  po::options_description description;
  for (const Option& option : options.all()) {
    if (option.is_positional) continue;
    const std::string names = option.letter == '\0' ? option.name : option.name + ',' + option.letter;
    if (option.value_name.empty()) {
      description.add_options()(names.c_str(), "");
    } else {
      description.add_options()(names.c_str(), po::value<std::string>(), "");
    }
  }
  return description;
}

Option& next_positional(Options& options, const std::string& text) {
  for (Option& option : options.all()) {
    if (option.is_positional && (option.is_repeatable() || !option.was_given)) return option;
  }
  fail<UsageError>("unexpected argument '{}'", text);
}

// A repeated option keeps its last value, so that a script can override what it was given.
void store(Option& option, const po::option& parsed) { option.store(parsed.value.empty() ? "" : parsed.value.front()); }

void parse_command_line(Options& options, std::span<const std::string> arguments) {
  const po::options_description description = describe(options);
  // Abbreviations would break whenever an option is added.
  const int style = po::command_line_style::unix_style & ~po::command_line_style::allow_guessing;
  const po::parsed_options parsed = po::command_line_parser(std::vector(arguments.begin(), arguments.end()))
                                        .options(description)
                                        .style(style)
                                        .allow_unregistered()
                                        .run();
  for (const po::option& item : parsed.options) {
    if (item.position_key >= 0) {
      store(next_positional(options, item.value.front()), item);
      continue;
    }
    const std::string typed = item.original_tokens.empty() ? item.string_key : item.original_tokens.front();
    const bool one_dash = item.unregistered && !typed.starts_with("--");
    store(options.at(one_dash ? typed.substr(1) + ' ' : item.string_key, typed), item);
  }
}

void parse_config(Options& options, const std::string& path) {
  std::string text = read_whole_file(path);
  if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
  std::istringstream stream(text);
  const po::options_description description = describe(options);
  std::vector<std::pair<Option*, po::option>> unset;
  try {
    const po::parsed_options parsed = po::parse_config_file(stream, description, true);
    for (const po::option& item : parsed.options) {
      Option& option = options.at(item.string_key, item.string_key);
      if (!option.was_given) unset.emplace_back(&option, item);
    }
    for (const auto& [option, item] : unset) store(*option, item);
  } catch (const po::error& error) {
    fail<UsageError>("{}: {}; write one `name = value` a line", path, error.what());
  } catch (const UsageError& error) {
    fail<UsageError>("{}: {}", path, error.what());
  }
}

}  // namespace

void DeclaredCommand::parse(std::span<const std::string> arguments) {
  try {
    parse_command_line(options, arguments);
  } catch (const po::error& error) {
    throw UsageError(error.what());
  }
  if (!config.empty()) parse_config(options, config);
}

}  // namespace shardvec::cli
