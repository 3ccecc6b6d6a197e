// How every command reads vectors.
#pragma once

#include "vectors/vector_reader.hpp"

namespace shardvec {

// From a checkpoint, or a vector file in any format and compression; "-" is standard input.
// Refuses what the job has no memory for.
Vectors load_vectors(const Path& path, VectorReadSettings settings = {}, ReadNotes* notes = nullptr);

}  // namespace shardvec
