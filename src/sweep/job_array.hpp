// A sweep as a Slurm job array, in which each task runs `sweep --only` for its share of the runs.
#pragma once

#include "settings/options.hpp"
#include "sweep/child.hpp"

namespace shardvec {

struct ArraySettings {
  SHARDVEC_SETTING(Arguments, sbatch, {}, "An option of sbatch for the array, such as partition=short",
                   takes("NAME[=VALUE]"));
  SHARDVEC_SETTING(std::optional<uint32_t>, max_tasks, {}, "Share the runs among at most N tasks",
                   range(1, 4000001).default_is("the site's limit, or 1001 with --no-submit"));
  SHARDVEC_SETTING(bool, no_submit, false, "With --slurm, only write DIR/sweep.sbatch");
};

// Writes <folder>/sweep.sbatch, and submits it unless told not to. `command` runs the whole sweep.
// Returns the "script", its "tasks", and the "job" if it was submitted.
Json make_job_array(const Path& folder, const Arguments& command, const Arguments& runs, const ArraySettings& settings,
                    const std::atomic<bool>& stop);

}  // namespace shardvec
