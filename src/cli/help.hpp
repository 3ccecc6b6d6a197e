// Help as the terminal shows it.
#pragma once

#include "cli/command.hpp"

namespace shardvec::cli {

inline constexpr std::string_view kSwitchingOff =
    "To switch a flag off, over a preset or a config file, write `--no-NAME` or `--NAME=false`. The opposite of a flag "
    "that is called `--no-NAME` is `--NAME`.";

std::string_view group_title(Group group);
// "shardvec pack INPUT... -o FILE [options]"
std::string usage_line(const CommandInfo& info, const Options& options);
// "-o, --output FILE", or a positional's "INPUT..."
std::string option_label(const Option& option);
// The help, with the default after it.
std::string option_text(const Option& option);

std::string program_help();
std::string command_help(const CommandInfo& info, const Options& options);

}  // namespace shardvec::cli
