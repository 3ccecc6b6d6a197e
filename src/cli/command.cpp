#include "cli/command.hpp"
#include "core/error.hpp"

#include <algorithm>

namespace shardvec::cli {
namespace {

std::vector<CommandInfo>& registry() {
  static std::vector<CommandInfo> all;
  return all;
}

}  // namespace

const std::vector<CommandInfo>& commands() { return registry(); }

bool add_command(CommandInfo info) {
  registry().push_back(info);
  std::ranges::sort(registry(), {}, [](const CommandInfo& entry) { return std::pair(entry.group, entry.name); });
  return true;
}

DeclaredCommand::DeclaredCommand(const CommandInfo& info) : command(info.make()) {
  command->declare(options);
  for (Option& option : options.all()) {
    for (std::string* text : {&option.help, &option.default_text}) *text = spell_settings(*text, Spelling::flag);
  }
  options.section("Common options");
  options.setting("config", config, "Read options from `name = value` lines; the command line wins");
  options.setting("quiet", quiet, "Log only warnings and errors").short_name('q');
  options.setting("verbose", verbose, "Log details too").short_name('v');
  options.setting("help", help, "Show this help").short_name('h');
}

}  // namespace shardvec::cli
