#include "shardvec/job/load_vectors.hpp"

#include <algorithm>

#include "shardvec/machine/limits.hpp"

namespace shardvec {

Vectors load_vectors(const Path& path, ReadSettings settings, ReadNotes* notes) {
  settings.memory_bytes = std::min(settings.memory_bytes, job_limits().memory_bytes);
  return read_vectors(read_whole_file(path), path.string(), settings, notes);
}

}  // namespace shardvec
