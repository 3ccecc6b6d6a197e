// Named sets of model settings. See docs/settings.md.
#pragma once

#include "model/settings.hpp"

namespace shardvec {

enum class Preset { classic, fast, best };

// The preset's values, for a corpus of so many tokens, wherever the caller chose none. `options` are the caller's.
ModelSettings with_preset(Preset preset, ModelSettings settings, const Options& options, uint64_t tokens);

}  // namespace shardvec
