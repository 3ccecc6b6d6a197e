// Packs to one pack, without the text.
#pragma once

#include "corpus_tools/pack_text.hpp"

namespace shardvec {

// The same bytes as packing the parts' inputs together, in this order; a note says so if the parts make that
// impossible. Parts that were tokenized differently are refused. Ignores settings.read and settings.tokenizer.
PackAccount merge_packs(std::span<const std::string> parts, const File& output, const PackSettings& settings,
                        const ProgressCallback& progress);

}  // namespace shardvec
