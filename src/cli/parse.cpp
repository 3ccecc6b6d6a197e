// The one place that uses Boost.Program_options.
#include <boost/program_options.hpp>

#include "cli/command.hpp"
#include "core/error.hpp"
#include "core/file_roles.hpp"
#include "settings/config_file.hpp"
#include "text/text_files.hpp"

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
void store(Option& option, const po::option& parsed) {
  const std::string text = parsed.value.empty() ? "" : parsed.value.front();
  note_typed(text);
  option.store(text);
}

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

}  // namespace

void DeclaredCommand::parse(std::span<const std::string> arguments) {
  try {
    parse_command_line(options, arguments);
  } catch (const po::error& error) {
    throw UsageError(error.what());
  }
  if (!config.empty()) store_config(options, read_text_file(config), config);
  if (options.given("json")) reserve_standard_output("--json");
}

}  // namespace shardvec::cli
