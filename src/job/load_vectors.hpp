// How every command reads vectors.
#pragma once

#include "vectors/vector_reader.hpp"
#include "vectors/word_space.hpp"

namespace shardvec {

// From a checkpoint, or a vector file in any format and compression; "-" is standard input.
// Refuses what the job has no memory for.
Vectors load_vectors(const Path& path, VectorReadSettings settings = {}, ReadNotes* notes = nullptr);

// The same, with a warning for whatever is dropped or repaired.
Vectors load_every_row(const std::string& path, VectorReadSettings settings, const Hooks& hooks);
// Also without the words that have no vector.
WordSpace load_space(const std::string& path, VectorReadSettings settings, const Hooks& hooks);

// Refuses at once a file that cannot be read. Opens nothing yet, since a pipe can be opened only once.
RunSeries runs_in_files(std::vector<std::string> paths, unsigned threads, Hooks hooks);

}  // namespace shardvec
