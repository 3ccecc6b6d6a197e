#include "job/load_vectors.hpp"

#include <algorithm>
#include <numeric>

#include "core/error.hpp"
#include "core/text.hpp"
#include "corpus_tools/input.hpp"
#include "machine/limits.hpp"
#include "model/checkpoint.hpp"

namespace shardvec {
namespace {

Vectors checkpoint_vectors(const Path& path, const VectorReadSettings& settings) {
  const Checkpoint checkpoint(path);
  const uint64_t bytes = checkpoint.rows(kInputSide) * Table::row_bytes_for(checkpoint.dim());
  if (bytes > settings.memory_bytes) {
    fail("{}: its vectors need {}, and the job has {}; ask for more memory", checkpoint.name(), format_bytes(bytes),
         format_bytes(settings.memory_bytes));
  }
  Vectors vectors{checkpoint.words(), checkpoint.load(kInputSide).into_matrix()};
  if (settings.limit >= vectors.words.size()) return vectors;
  std::vector<uint32_t> first_rows(settings.limit);
  std::iota(first_rows.begin(), first_rows.end(), 0U);
  return take_rows(vectors, first_rows);
}

}  // namespace

Vectors load_vectors(const Path& path, VectorReadSettings settings, ReadNotes* notes) {
  settings.memory_bytes = std::min(settings.memory_bytes, job_limits().memory_bytes);
  if (Checkpoint::is_checkpoint(path)) return checkpoint_vectors(path, settings);
  if (std::error_code ignored; std::filesystem::is_directory(path, ignored)) {
    fail("{}: it is a folder that holds no checkpoint; name a vector file, or the folder given to --checkpoint",
         path.string());
  }
  return read_vectors(*open_decompressed(path), settings, notes);
}

}  // namespace shardvec
