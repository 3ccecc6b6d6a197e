// Options from `name = value` lines. See docs/files.md.
#pragma once

#include "settings/options.hpp"

namespace shardvec {

// Options that were given already keep their values. Lines end in LF, and `file_name` is for messages.
void store_config(Options& options, std::string_view text, std::string_view file_name);

}  // namespace shardvec
