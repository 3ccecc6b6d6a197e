// A pack as text again.
#pragma once

#include "corpus/pack.hpp"

namespace shardvec::cli {

// One sentence a line, with single spaces. `write` gets it a block at a time.
void unpack(const Pack& pack, bool mark_documents, const std::function<void(std::string_view)>& write);

}  // namespace shardvec::cli
