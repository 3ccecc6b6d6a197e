// A sweep as a Slurm job array, in which each task runs `sweep --only` for one run.
#pragma once

#include "cli/sweep/child.hpp"

namespace shardvec::cli {

// Writes <folder>/sweep.sbatch, and returns its path. `sweep_arguments` describe the whole sweep.
Path write_job_array(const Path& folder, const Arguments& sweep_arguments, const std::vector<std::string>& run_names,
                     const Arguments& sbatch_options);

// Returns the job's id.
std::string submit_job_array(const Path& script, const std::atomic<bool>& stop);

}  // namespace shardvec::cli
