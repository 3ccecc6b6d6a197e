// The one loader, for every command and call. It gives vectors with all that is known of them.
#pragma once

#include "vectors/vector_reader.hpp"
#include "vectors/word_space.hpp"

namespace shardvec {

// From a model, a checkpoint, or a vector file in any format and compression, with its companion or its report. "-" is
// standard input. Refuses what the job has no memory for, and warns of whatever is dropped, repaired or not believed.
Vectors load_vectors(const Path& path, VectorReadSettings settings, const Hooks& hooks, ReadNotes* notes = nullptr);
// The same, without the words that have no vector.
WordSpace load_space(const std::string& path, VectorReadSettings settings, const Hooks& hooks);
// A checkpoint's weights as training left them, and not as it would deliver them. Any other file is loaded as usual.
Vectors load_for_training(const Path& path, unsigned threads, const Hooks& hooks);

}  // namespace shardvec
