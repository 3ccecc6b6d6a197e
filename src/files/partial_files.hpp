// The temporary files of an output, "<name>.<tag>.partial": one for each writer, and a Claim of that writer's.
#pragma once

#include "files/claim.hpp"

namespace shardvec {

// Beside the target, and short enough for any file system.
Path new_partial_path(const Path& target);
bool is_partial_name(std::string_view name);

// Removes those that dead writers left, and tells whether a living one has the better right to the target.
bool clear_rival_partials(const Path& target, const Claim& own);
// For the holder of the folder's lock. A stalled writer that wakes can then no longer commit.
void clear_all_partials(const Path& target);

}  // namespace shardvec
