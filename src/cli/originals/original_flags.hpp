// The original tools spell long options with one dash.
#pragma once

#include <cctype>
#include <string>
#include <vector>

namespace shardvec::cli {

// Turns `-min-count 5` into `--min-count 5`. Negative numbers, "-" and our own short options stay as they are.
inline std::vector<std::string> translate_original_flags(std::vector<std::string> arguments) {
  for (std::string& argument : arguments) {
    const bool one_dash =
        argument.size() > 2 && argument[0] == '-' && std::isalpha(static_cast<unsigned char>(argument[1])) != 0;
    if (one_dash) argument.insert(0, 1, '-');
  }
  return arguments;
}

}  // namespace shardvec::cli
