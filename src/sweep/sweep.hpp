// A grid of training runs on one pack, done here or as a Slurm job array. Each run is a process of its own.
#pragma once

#include "analysis/eval/benchmarks.hpp"
#include "corpus_tools/selection.hpp"
#include "report/result_table.hpp"
#include "sweep/run.hpp"

namespace shardvec {

struct SweepSettings {
  SHARDVEC_SETTING(std::string, folder, "", "Where each run gets a folder",
                   named("output").takes("DIR").short_name('o').required());
  SHARDVEC_SETTING(Arguments, vary, {}, "An option of train, and the values to try", takes("NAME=A,B,..."));
  SHARDVEC_SETTING(Arguments, set, {}, "An option of train for every run", takes("NAME[=VALUE]"));
  SHARDVEC_SETTING(uint32_t, seeds, 1, "Run each combination with N seeds, from 1 up", range(1, 10000));
  SHARDVEC_SETTING(bool, bootstrap, false, "Resample the documents by each run's seed");
  SHARDVEC_GROUP(DocumentChoice, documents);
  // Unset, each run counts the CPUs of the node that it lands on.
  SHARDVEC_SETTING(std::optional<uint32_t>, threads, {}, "Threads to use", counts_threads());
  SHARDVEC_SECTION("Scores");
  SHARDVEC_GROUP(BenchmarkSettings, benchmarks);
  SHARDVEC_SECTION("Results");
  SHARDVEC_SETTING(Arguments, only, {}, "Do or show just the run of this name", takes("RUN"));

  std::string program = own_program();
};

struct ArraySettings {
  SHARDVEC_SETTING(Arguments, sbatch, {}, "An option of sbatch for the array, such as partition=short",
                   takes("NAME[=VALUE]"));
  SHARDVEC_SETTING(std::optional<uint32_t>, max_tasks, {}, "Share the runs among at most N tasks",
                   range(1, 4000001).default_is("the site's limit, or 1001 with ⟦no-submit⟧"));
  SHARDVEC_SETTING(bool, no_submit, false, "With ⟦slurm⟧, only write DIR/sweep.sbatch");

  bool is_given() const { return no_submit || max_tasks || !sbatch.empty(); }
};

// A sweep as a Slurm job array, in which each task runs `sweep --only` for its share of the runs.
// Writes <folder>/sweep.sbatch, and submits it unless told not to. `command` runs the whole sweep.
// Returns the "script", its "tasks", and the "job" if it was submitted.
Json make_job_array(const Path& folder, const Arguments& command, const Arguments& runs, const ArraySettings& settings,
                    const std::atomic<bool>& stop);

// Submits train.sbatch, to run `program`. Returns the job's id.
std::string submit_train_script(const Path& script, const Path& program, const Arguments& arguments,
                                const Arguments& sbatch, const std::atomic<bool>& stop);

enum class SweepMode { here, slurm, collect };

struct Sweep {
  RunOutcome outcome = RunOutcome::done;
  // What make_job_array returned, if it was called, and otherwise an array of SweepRun::result().
  Json json = {};
};

// Checks every run's settings, the evaluation sets, and whatever the folder holds. Only then does it ask for the stop
// flag, and do the unfinished runs. Once that is set, the current run saves and no other starts.
Sweep run_sweep(const std::string& corpus, SweepSettings settings, SweepMode mode, const ArraySettings& array,
                const Hooks& hooks, const std::function<const std::atomic<bool>&()>& stop_flag);

// SweepRun::result() for every run in the folder, whatever grid made it.
Json found_runs(const Path& folder);

// A column of scores is headed by its set's path, quoted in CSV, and by only the file's name on a terminal.
enum class TableFor { terminal, csv, frame };
ResultTable tabulate_runs(const Json& results, TableFor use);

}  // namespace shardvec
