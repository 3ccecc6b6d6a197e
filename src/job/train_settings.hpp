// Everything that can be set for a run from a corpus to files.
#pragma once

#include "core/error.hpp"
#include "corpus_tools/pack_settings.hpp"
#include "job/presets.hpp"
#include "job/request.hpp"
#include "job/train_outputs.hpp"

namespace shardvec {

struct TrainSettings {
  SHARDVEC_GROUP(OutputNames, outputs);
  SHARDVEC_GROUP(TrainRequest, request);
  // For a corpus that is not packed yet. The request has the other two.
  PackSettings text;
  SHARDVEC_DECLARE(options.bind_except(text, {"min-count", "threads"}));

  // With the values of settle_model. Throws a UsageError if they cannot go together. It writes nothing.
  TrainRequest checked_request(const Options& options, unsigned ranks = 1, uint64_t tokens = 0,
                               const Hooks& hooks = {}) const {
    TrainRequest checked = request;
    settle_model(checked, options, tokens, hooks);
    checked.wants_context |= !outputs.context.empty();
    checked.wants_outputs |= checked.wants_context || outputs.format >= VectorFormat::fasttext;
    // One batch of a longer training may hold nothing new.
    checked.must_learn = !request.start && !request.fixed_words && (request.init + request.continue_from).empty();
    checked.validate(ranks);
    if (!outputs.members.empty() && checked.model.ensemble == 1)
      throw UsageError("⟦save-members⟧ keeps the runs of an ensemble; add ⟦ensemble⟧ N");
    return checked;
  }
};

}  // namespace shardvec
