// Keeps the first of each set of identical sentences.
#pragma once

#include "corpus_tools/rewrite/rewrite.hpp"

namespace shardvec {

// Applies settings.min_count to what is left.
void write_without_repeats(const Pack& pack, std::string name, const File& output, const PackSettings& settings,
                           PackAccount& account, Notes& notes, const ProgressCallback& progress);

}  // namespace shardvec
