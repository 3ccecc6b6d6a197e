// What a pack, a checkpoint or a vector file holds. Its kind is told by its content.
#pragma once

#include "core/json_fwd.hpp"
#include "files/file.hpp"

namespace shardvec {

// To verify is to check every checksum. A vector file is always read whole.
Json describe_file(const Path& path, bool verify, unsigned threads);

}  // namespace shardvec
