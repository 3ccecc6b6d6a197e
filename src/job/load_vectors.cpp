#include "shardvec/job/load_vectors.hpp"

#include <algorithm>

#include "shardvec/corpus_tools/input.hpp"
#include "shardvec/machine/limits.hpp"

namespace shardvec {

Vectors load_vectors(const Path& path, ReadSettings settings, ReadNotes* notes) {
  settings.memory_bytes = std::min(settings.memory_bytes, job_limits().memory_bytes);
  return read_vectors(*open_decompressed(path), settings, notes);
}

}  // namespace shardvec
