// Documents made from the commands' own declarations, so that they cannot fall behind.
#pragma once

#include <string>

#include "cli/command.hpp"

namespace shardvec::cli {

std::string markdown_reference();
std::string program_man_page();
std::string command_man_page(const CommandInfo& info);
std::string bash_completion();

}  // namespace shardvec::cli
