#include "cli/sweep/job_array.hpp"

#include "core/atomic_file.hpp"
#include "core/error.hpp"

namespace shardvec::cli {
namespace {

// Of two #SBATCH lines for one option, the later wins. Without "B:", the signal goes to the step and not the shell.
constexpr std::string_view kScript = R"(#!/bin/bash
# Written by `shardvec sweep`, for the runs that were unfinished then.
#SBATCH --job-name=shardvec-sweep
#SBATCH --array=0-{last}
#SBATCH --nodes=1
#SBATCH --ntasks=1
#SBATCH --cpus-per-task=8
#SBATCH --time=4:00:00
#SBATCH --signal=USR1@300
#SBATCH --requeue
#SBATCH --open-mode=append
#SBATCH --output={log}
{options}
runs=(
{runs})
cd {folder} || exit
srun --cpus-per-task="$SLURM_CPUS_PER_TASK" {command} --only "${{runs[SLURM_ARRAY_TASK_ID]}}"
status=$?
job=${{SLURM_ARRAY_JOB_ID}}_$SLURM_ARRAY_TASK_ID
if ((status == 75 && ${{SLURM_RESTART_COUNT:-0}} < ${{SHARDVEC_MAX_REQUEUES:-50}})) &&
  [[ $(scontrol show job "$job") == *JobState=RUNNING* ]]; then
  scontrol requeue "$job"
fi
exit "$status"
)";

std::string replaced(std::string_view text, char from, std::string_view to) {
  std::string out;
  for (const char letter : text) out += letter == from ? to : std::string_view(&letter, 1);
  return out;
}

// sbatch reads the quotes on its #SBATCH lines as a shell does.
std::string quote(std::string_view text) { return '\'' + replaced(text, '\'', R"('"'"')") + '\''; }

std::string directives(const Arguments& options) {
  std::string lines;
  bool sets_memory = false;
  for (const std::string& option : options) {
    const std::string name = option.substr(option.starts_with("--") ? 2 : 0);
    if (name.starts_with('-') || name.find('\n') != std::string::npos) {
      fail<UsageError>("--sbatch is '{}', but must be one long option, such as partition=short", option);
    }
    sets_memory = sets_memory || name.starts_with("mem=") || name.starts_with("mem-per-");
    lines += fmt::format("#SBATCH {}\n", quote("--" + name));
  }
  // Slurm refuses two ways of asking for memory at once.
  return sets_memory ? lines : "#SBATCH --mem=16G\n" + lines;
}

}  // namespace

Path write_job_array(const Path& folder, const Arguments& sweep_arguments, const std::vector<std::string>& run_names,
                     const Arguments& sbatch_options) {
  std::string runs;
  for (const std::string& name : run_names) runs += fmt::format("  {}\n", quote(name));
  std::string command = quote(own_program()) + " sweep";
  for (const std::string& argument : sweep_arguments) command += " \\\n  " + quote(argument);
  const Path logs = std::filesystem::absolute(folder) / "logs";
  const std::string text =
      fmt::format(kScript, fmt::arg("last", run_names.size() - 1),
                  fmt::arg("log", quote(replaced(logs.string(), '%', "%%") + "/%A_%a.log")),
                  fmt::arg("options", directives(sbatch_options)), fmt::arg("runs", runs),
                  fmt::arg("folder", quote(std::filesystem::current_path().string())), fmt::arg("command", command));

  std::filesystem::create_directories(logs);
  Path script = folder / "sweep.sbatch";
  write_whole_file(script, text);
  return script;
}

std::string submit_job_array(const Path& script, const std::atomic<bool>& stop) {
  const Captured sbatch = capture_child({"sbatch", "--parsable", script}, script.parent_path(), stop);
  if (sbatch.status != 0) {
    fail("{}: sbatch refused it; --sbatch sets its options, such as --sbatch partition=NAME\n{}", script.string(),
         sbatch.errors.substr(0, sbatch.errors.find_last_not_of('\n') + 1));
  }
  return sbatch.output.substr(0, sbatch.output.find_first_of(";\n"));
}

}  // namespace shardvec::cli
