// Training in other processes: grids of runs, and jobs for Slurm. `program` is the shardvec command, at a path where
// the compute nodes can read it.
#pragma once

#include "shardvec/analysis.hpp"

namespace shardvec::api {

// `vary` gives each setting of `train` its values, and `settings` may hold both `sweep`'s and `train`'s. A run that
// fails is a warning and a row. Any setting of the job array implies `slurm`, and `json` then has the "job" too.
Forms sweep(const std::filesystem::path& program, const std::filesystem::path& corpus,
            const std::filesystem::path& folder, const std::vector<std::pair<std::string, SettingValue>>& vary,
            const Settings& settings = {}, const Monitor& monitor = {});
// Every run that the folder holds, as it stands.
Forms read_sweep(const std::filesystem::path& folder);

// Checks `train`'s settings, and submits `script`, which is the installed train.sbatch. `sbatch` has options such as
// "partition=long". Returns the job's id.
std::string submit_training(const std::filesystem::path& program, const std::filesystem::path& script,
                            const std::filesystem::path& corpus, const std::filesystem::path& output,
                            const std::vector<std::string>& sbatch = {}, const Settings& settings = {},
                            const Monitor& monitor = {});

}  // namespace shardvec::api
