// Named sets of model settings. See docs/settings.md.
#pragma once

#include "model/settings.hpp"

namespace shardvec {

enum class Preset { classic, fast, best };

// The preset's values, for a corpus of so many tokens, for the settings that were not given.
ModelSettings with_preset(Preset preset, ModelSettings settings, const Options& given, uint64_t tokens);

}  // namespace shardvec
