// Other programs, run to their end.
#pragma once

#include <atomic>
#include <string>
#include <vector>

#include "files/file.hpp"

namespace shardvec {

using Arguments = std::vector<std::string>;

// The running program's own file.
std::string own_program();

// Returns the status as a shell gives it: 128 + N after signal N. Once `stop` is set, the child is sent SIGTERM.
// If this process is killed, so is the child.
int run_child(Arguments command, const File& output, const File& errors, const std::atomic<bool>& stop);

struct Captured {
  int status;
  std::string output;
  std::string errors;
};

Captured capture_child(Arguments command, const Path& temp_folder, const std::atomic<bool>& stop);

}  // namespace shardvec
