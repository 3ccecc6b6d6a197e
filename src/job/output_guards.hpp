// Refusals, before any work, of an output name that would destroy something. Each throws a UsageError.
#pragma once

#include "core/file.hpp"
#include "corpus_tools/pack_settings.hpp"

namespace shardvec {

// Besides the inputs, a pack or a checkpoint is never replaced by another kind of file.
void refuse_as_output(const Path& output, std::span<const std::string> inputs);
// Also looks inside folders and globs. An earlier pack there is no input, and may be replaced.
void refuse_overwriting_text(const Path& output, std::span<const std::string> inputs, const PackSettings& settings);
// A file that is named like a corpus, as in `pack -o *.txt`, where the output's name was forgotten.
void refuse_pack_over_corpus(const Path& output);

}  // namespace shardvec
