#include <algorithm>
#include <cctype>
#include <charconv>

#include "core/error.hpp"
#include "core/json.hpp"
#include "files/atomic_file.hpp"
#include "sweep/sweep.hpp"

namespace shardvec {
namespace {

constexpr size_t kDefaultMaxArraySize = 1001;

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
{options}
runs=(
{runs})
mine=()
for ((run = SLURM_ARRAY_TASK_ID; run < ${{#runs[@]}}; run += {tasks})); do mine+=(--only "${{runs[run]}}"); done
: "${{mine[0]:?no run is left for this task}}"
job=${{SLURM_ARRAY_JOB_ID}}_$SLURM_ARRAY_TASK_ID

# A job that was submitted from another has that one's variables wherever it sets none itself, and srun obeys them.
given=$(scontrol show job "$job")
[[ -z $SLURM_STEP_ID ]] || unset "${{!SLURM_CPU_BIND@}}" "${{!SLURM_MEM_BIND@}}"
[[ $given == *MinMemoryNode=[1-9]* ]] || unset SLURM_MEM_PER_NODE
[[ $given == *MinMemoryCPU=[1-9]* ]] || unset SLURM_MEM_PER_CPU
unset SLURM_NTASKS SLURM_NPROCS SLURM_NTASKS_PER_NODE SLURM_MEM_PER_GPU "${{!SLURM_GPUS@}}"

cd {folder} || exit
# Some sites set OMP_NUM_THREADS=1 for every task.
srun --ntasks=1 --cpus-per-task="$SLURM_CPUS_PER_TASK" --export=ALL env -u OMP_NUM_THREADS {command}"${{mine[@]}}"
status=$?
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

std::string quote(std::string_view text) { return '\'' + replaced(text, '\'', R"('"'"')") + '\''; }

// sbatch reads quotes as a shell does, except that a backslash escapes within them too, and none can span lines.
std::string directive(const std::string& option) { return "#SBATCH " + quote(replaced(option, '\\', R"(\\)")) + '\n'; }

Arguments long_options(const Arguments& typed) {
  Arguments options;
  for (const std::string& option : typed) {
    const std::string name = option.substr(option.starts_with("--") ? 2 : 0);
    if (std::isalpha(static_cast<unsigned char>(name[0])) == 0 || name.find_first_of("\r\n") != std::string::npos) {
      fail<UsageError>("⟦sbatch⟧ is '{}', but must be one long option on one line, such as partition=short", option);
    }
    options.push_back("--" + name);
  }
  return options;
}

std::string directives(const Path& logs, const Arguments& options) {
  if (logs.native().find_first_of("\r\n\\") != std::string::npos) {
    fail<UsageError>("{}: Slurm cannot name logs in a folder with a line break or a backslash; choose another",
                     logs.string());
  }
  std::string lines = directive("--output=" + replaced(logs.native(), '%', "%%") + "/%A_%a.log");
  // Slurm refuses two ways of asking for memory at once.
  const auto asks_memory = [](const std::string& option) {
    return option.starts_with("--mem=") || option.starts_with("--mem-per-");
  };
  if (std::ranges::none_of(options, asks_memory)) lines += directive("--mem=16G");
  for (const std::string& option : options) lines += directive(option);
  return lines;
}

// The default if Slurm does not answer: sbatch will then say what is wrong.
size_t most_tasks_of_site(const Path& temp_folder, const std::atomic<bool>& stop) {
  std::string config;
  try {
    config = capture_child({"scontrol", "show", "config"}, temp_folder, stop).output;
  } catch (const Error&) {
    return kDefaultMaxArraySize;
  }
  const auto number_after = [&](std::string_view key, size_t number) {
    const size_t digits = std::min(config.find_first_of("0123456789", config.find(key)), config.size());
    std::from_chars(config.data() + digits, config.data() + config.size(), number);
    return number;
  };
  const size_t most = number_after("MaxArraySize", kDefaultMaxArraySize);
  return std::max<size_t>(std::min(most, number_after("max_array_tasks=", most)), 1);
}

// SBATCH_ variables overrule a script's lines but not a command line. Some sites set SBATCH_EXPORT=NONE.
// `arguments` are the options, the script and its own.
std::string submit_script(Arguments command, const Arguments& arguments, const Path& script, const Path& temp_folder,
                          const std::atomic<bool>& stop) {
  command.insert(command.end(), {"sbatch", "--parsable", "--export=ALL"});
  command.insert(command.end(), arguments.begin(), arguments.end());
  const Captured sbatch = capture_child(command, temp_folder, stop);
  if (sbatch.status != 0) {
    fail(
        "{}: sbatch refused it; ⟦sbatch⟧ sets its options, such as ⟦sbatch⟧ partition=NAME, and ⟦max-tasks⟧ an "
        "array's size\n{}",
        script.string(), sbatch.errors.substr(0, sbatch.errors.find_last_not_of('\n') + 1));
  }
  return sbatch.output.substr(0, sbatch.output.find_first_of(";\n"));
}

}  // namespace

std::string submit_train_script(const Path& script, const Path& program, const Arguments& arguments,
                                const Arguments& sbatch, const std::atomic<bool>& stop) {
  Arguments options = long_options(sbatch);
  for (const std::string& option : options) {
    const bool is_parallel =
        (option.starts_with("--nodes=") || option.starts_with("--ntasks")) && !option.ends_with("=1");
    if (is_parallel && !std::filesystem::exists(program.string() + "-mpi"))
      fail<UsageError>("⟦sbatch⟧ {} needs {}-mpi, which is not there; ask for one task, or use a build with MPI",
                       option.substr(2), program.string());
  }
  options.push_back(absolute(script));
  options.insert(options.end(), arguments.begin(), arguments.end());
  return submit_script({"env", "SHARDVEC=" + absolute(program).string()}, options, script,
                       Path(arguments.at(1)).parent_path(), stop);
}

Json make_job_array(const Path& folder, const Arguments& command, const Arguments& runs, const ArraySettings& settings,
                    const std::atomic<bool>& stop) {
  Arguments options = long_options(settings.sbatch);
  const Path logs = std::filesystem::absolute(folder) / "logs";
  const std::string option_lines = directives(logs, options);
  std::filesystem::create_directories(logs);
  const bool asks_site = !settings.max_tasks && !settings.no_submit;
  const size_t most = asks_site ? most_tasks_of_site(folder, stop) : settings.max_tasks.value_or(kDefaultMaxArraySize);
  const size_t tasks = std::min(runs.size(), most);

  std::string run_lines;
  for (const std::string& name : runs) run_lines += fmt::format("  {}\n", quote(name));
  std::string words;
  for (const std::string& word : command) words += "\\\n  " + quote(word) + ' ';
  const Path script = folder / "sweep.sbatch";
  write_whole_file(script, fmt::format(kScript, fmt::arg("last", tasks - 1), fmt::arg("tasks", tasks),
                                       fmt::arg("options", option_lines), fmt::arg("runs", run_lines),
                                       fmt::arg("folder", quote(std::filesystem::current_path().string())),
                                       fmt::arg("command", words)));
  options.push_back(absolute(script));
  const Json job = settings.no_submit ? Json() : Json(submit_script({}, options, script, folder, stop));
  return {{"script", script.string()}, {"tasks", runs}, {"job", job}};
}

}  // namespace shardvec
