// A grid of training runs on one pack, done here or as a Slurm job array. Each run is a process of its own.
#pragma once

#include "analysis/eval/benchmarks.hpp"
#include "report/result_table.hpp"
#include "sweep/job_array.hpp"
#include "sweep/run.hpp"

namespace shardvec {

struct SweepSettings {
  SHARDVEC_SETTING(std::string, folder, "", "Where each run gets a folder",
                   named("output").takes("DIR").short_name('o').required());
  SHARDVEC_SETTING(Arguments, vary, {}, "An option of train, and the values to try", takes("NAME=A,B,..."));
  SHARDVEC_SETTING(Arguments, set, {}, "An option of train for every run", takes("NAME[=VALUE]"));
  SHARDVEC_SETTING(uint32_t, seeds, 1, "Run each combination with N seeds, from 1 up", range(1, 10000));
  SHARDVEC_SETTING(bool, bootstrap, false, "Resample the documents by each run's seed");
  // Unset, each run counts the CPUs of the node that it lands on.
  SHARDVEC_SETTING(std::optional<uint32_t>, threads, {}, "Threads to use", counts_threads());
  SHARDVEC_SECTION("Scores");
  SHARDVEC_GROUP(BenchmarkSettings, benchmarks);
  SHARDVEC_SECTION("Results");
  SHARDVEC_SETTING(Arguments, only, {}, "Do or show just the run of this name", takes("RUN"));
};

class Sweep {
 public:
  // Checks every run's settings, the evaluation sets, and whatever the folder holds. It writes nothing.
  Sweep(const std::string& corpus, SweepSettings settings, const Hooks& hooks);
  Sweep(const Sweep&) = delete;
  Sweep& operator=(const Sweep&) = delete;

  // As it was found.
  bool is_finished() const { return unfinished_.empty(); }
  // One after another. Once `stop` is set, the current run saves and no other starts.
  RunOutcome run(const std::atomic<bool>& stop) const;
  // Returns what make_job_array does.
  Json submit(const ArraySettings& array, const std::atomic<bool>& stop) const;
  // An array of SweepRun::result(), as they stand now.
  Json results() const;

 private:
  SweepSettings settings_;
  std::vector<GridPoint> grid_;
  SweepJob job_;
  std::vector<SweepRun> runs_;
  std::vector<SweepRun> unfinished_;
};

// Of Sweep::results().
// A column of scores is headed by its set's path in CSV, and by only the file's name on a terminal.
ResultTable tabulate_runs(const Json& results, bool for_csv);

}  // namespace shardvec
