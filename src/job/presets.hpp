// Fills in the model's settings that were not given. See docs/settings.md.
#pragma once

#include "job/request.hpp"

namespace shardvec {

// From the checkpoint that the request resumes, or else from its preset, for a corpus of so many tokens. The hooks hear
// of what the checkpoint changed.
void settle_model(TrainRequest& request, const Options& given, uint64_t tokens, const Hooks& hooks);

}  // namespace shardvec
