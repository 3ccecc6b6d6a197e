#include "job/request.hpp"

#include "core/error.hpp"

namespace shardvec {

void TrainRequest::validate(unsigned ranks) const {
  model.validate();
  check_ranges(run);
  const auto refuse_if = [](bool wrong, std::string_view message) {
    if (wrong) throw UsageError(std::string(message));
  };
  refuse_if(!init.empty() && !continue_from.empty(),
            "⟦init⟧ and ⟦continue-from⟧ both give the starting vectors; drop one");
  refuse_if(start && !(init + continue_from).empty(),
            "starting vectors are given twice; drop ⟦init⟧ or ⟦continue-from⟧");
  refuse_if(
      wants_context && (model.ensemble > 1 || model.negative == 0),
      "context vectors come from one run of negative sampling; drop ⟦save-context⟧, or ⟦ensemble⟧ and ⟦negative⟧ 0");
  refuse_if(time_limit > 0 && checkpoint.empty(),
            "⟦time-limit⟧ stops with a checkpoint, so it needs ⟦checkpoint⟧ DIR; to get vectors in that time, use "
            "⟦time-budget⟧");
  refuse_if(time_budget > 0 && model.deterministic,
            "⟦time-budget⟧ follows the clock, so it cannot be ⟦deterministic⟧; drop one");
  refuse_if(time_budget > 0 && model.resamples > 0,
            "⟦time-budget⟧ would train the ⟦resamples⟧ unlike the whole; use ⟦time-limit⟧, or lower ⟦epochs⟧");
  const bool is_one_exact_run = model.deterministic && model.members() == 1;
  refuse_if(ranks > 1 && is_one_exact_run,
            "⟦deterministic⟧ runs in one process; launch one rank, with as many threads as you like");
  const unsigned replicas = run.replicas.value_or(1);
  refuse_if(replicas > 1 && is_one_exact_run, "⟦deterministic⟧ trains one replica; drop ⟦replicas⟧");
  refuse_if(replicas > 1 && ranks > 1, "each rank is one replica; drop ⟦replicas⟧, and launch a rank for each socket");
  refuse_if(replicas > run.threads, "each replica needs a thread; lower ⟦replicas⟧, or raise ⟦threads⟧");
}

}  // namespace shardvec
