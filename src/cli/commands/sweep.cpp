#include <algorithm>

#include "analysis/benchmarks.hpp"
#include "cli/command.hpp"
#include "cli/console.hpp"
#include "cli/output_style.hpp"
#include "cli/signals.hpp"
#include "cli/sweep/job_array.hpp"
#include "cli/sweep/results.hpp"
#include "cli/sweep/run.hpp"
#include "core/bytes.hpp"
#include "core/error.hpp"
#include "core/json.hpp"
#include "corpus/pack.hpp"

namespace shardvec::cli {
namespace {

using Runs = std::vector<SweepRun>;

constexpr const char* kGrid = "Runs";
constexpr const char* kScoring = "Scores";

// What was given of one section's named options, from the command line or a file, as arguments for another process.
Arguments given_in(const Options& options, std::string_view section) {
  Arguments arguments;
  for (const Option& option : options.all()) {
    if (option.section != section || option.is_positional || !option.was_given) continue;
    for (const Json& value : option.is_repeatable() ? option.value() : Json::array({option.value()})) {
      if (value == true) arguments.push_back("--" + option.name);
      if (value.is_boolean()) continue;
      arguments.push_back(
          fmt::format("--{}={}", option.name, value.is_string() ? value.get<std::string>() : value.dump()));
    }
  }
  return arguments;
}

ExitStatus run_here(const Runs& runs) {
  const std::atomic<bool>& stop = catch_stop_signals();
  ExitStatus worst = kDone;
  for (size_t index = 0; index < runs.size(); ++index) {
    log(Level::info, "run {} of {}: {}", index + 1, runs.size(), runs[index].name());
    const ExitStatus status = stop ? kStoppedEarly : runs[index].finish(stop);
    if (status == kStoppedEarly) {
      log(Level::warning, "stopped early; the same command resumes the sweep");
      return status;
    }
    worst = std::max(worst, status);
  }
  return worst;
}

class SweepCommand : public Command {
 public:
  void declare(Options& options) override {
    options.section(kGrid);
    options.positional("CORPUS", &corpus_, "A pack").required();
    options.setting("output", folder_, "Where each run gets a folder").takes("DIR").short_name('o').required();
    options.setting("vary", varied_, "An option of train, and the values to try").takes("NAME=A,B,...");
    options.setting("set", fixed_, "An option of train for every run").takes("NAME[=VALUE]");
    options.setting("seeds", seeds_, "Run each combination with N seeds, from 1 up").range(1, 10000);
    options.setting("bootstrap", bootstrap_, "Resample the documents by each run's seed");
    options.threads(threads_);
    options.section(kScoring);
    options.bind(benchmarks_);
    options.section("Results");
    options.setting("collect", collect_, "Run nothing; show the table as it stands");
    options.setting("only", only_, "Do or show just the run of this name").takes("RUN");
    options.bind(style_);
    options.section("Slurm");
    options.setting("slurm", slurm_, "Submit the unfinished runs as a job array");
    options.setting("sbatch", sbatch_, "An option of sbatch for the array, such as partition=short")
        .takes("NAME[=VALUE]");
    options.setting("no-submit", no_submit_, "With --slurm, only write DIR/sweep.sbatch");
  }

  ExitStatus run(const Options& options) override {
    if (!slurm_ && !collect_ && (no_submit_ || !sbatch_.empty())) {
      fail<UsageError>("--sbatch and --no-submit describe a job array; add --slurm");
    }
    Arguments fixed = fixed_;
    if (bootstrap_) fixed.emplace_back("bootstrap");
    std::vector<GridPoint> grid = make_grid(varied_, fixed, seeds_);
    if (!only_.empty()) keep_only(grid);
    const Benchmarks readable(benchmarks_, terminal());
    const SweepJob job = make_job(options);
    Runs runs;
    Runs unfinished;
    for (const GridPoint& point : grid) {
      if (!runs.emplace_back(job, point).is_finished()) unfinished.push_back(runs.back());
    }
    log(Level::info, "{} of {} runs in {} are finished", runs.size() - unfinished.size(), runs.size(), folder_);
    if (collect_) unfinished.clear();
    if (slurm_ && !unfinished.empty()) return submit(options, unfinished);

    const ExitStatus status = run_here(unfinished);
    Json results = Json::array();
    for (const SweepRun& each : runs) results.push_back(each.result());
    if (style_.json) {
      print_json({{"runs", results}});
    } else {
      style_.print_table(tabulate_runs(results, style_.csv));
    }
    return status;
  }

 private:
  void keep_only(std::vector<GridPoint>& grid) const {
    const std::string example = grid.front().name;
    std::erase_if(grid, [&](const GridPoint& point) { return point.name != only_; });
    if (grid.empty()) fail<UsageError>("the grid has no run named '{}'; its first is '{}'", only_, example);
  }

  SweepJob make_job(const Options& options) const {
    SweepJob job;
    job.corpus = corpus_;
    job.corpus_checksum = checksum_text(Pack(corpus_).totals().checksum);
    job.folder = folder_;
    if (options.given("threads")) job.threads = {fmt::format("--threads={}", threads_)};
    if (benchmarks_.paths().empty()) return job;
    job.eval_arguments = given_in(options, kScoring);
    uint64_t sum = 0;
    for (const std::string& argument : job.eval_arguments) sum = checksum(argument, sum);
    for (const std::string& path : benchmarks_.paths()) sum = checksum(read_whole_file(path), sum);
    job.eval_checksum = checksum_text(sum);
    return job;
  }

  ExitStatus submit(const Options& options, const Runs& runs) const {
    Arguments arguments = given_in(options, kGrid);
    for (std::string& argument : given_in(options, kScoring)) arguments.push_back(std::move(argument));
    arguments.push_back(corpus_);
    std::vector<std::string> names;
    for (const SweepRun& each : runs) names.push_back(each.name());

    const Path script = write_job_array(folder_, arguments, names, sbatch_);
    Json result = {{"script", script.string()}, {"tasks", names}, {"job", nullptr}};
    std::string text = script.string();
    if (!no_submit_) {
      text = submit_job_array(script, catch_stop_signals());
      result["job"] = text;
      log(Level::info, "submitted {} runs as job {}; the same command with --collect shows the table", names.size(),
          text);
    }
    print(style_.json ? json_text(result) : text + '\n');
    return kDone;
  }

  std::string corpus_;
  std::string folder_;
  Arguments varied_;
  Arguments fixed_;
  uint32_t seeds_ = 1;
  bool bootstrap_ = false;
  uint32_t threads_ = 1;
  std::string only_;
  BenchmarkSettings benchmarks_;
  bool collect_ = false;
  OutputStyle style_;
  bool slurm_ = false;
  Arguments sbatch_;
  bool no_submit_ = false;
};

const bool sweep_registered = register_command<SweepCommand>({
    .name = "sweep",
    .group = Group::training,
    .summary = "Train a grid of settings or seeds, here or as a Slurm job array",
    .description = "Trains every combination of the varied settings on one pack, scores the runs, and gathers them in "
                   "one table. Running it again skips finished runs, resumes stopped ones and repeats failed ones, so "
                   "the grid can also be widened later.",
    .example = "shardvec sweep corpus.svp -o runs --vary dim=100,300 --vary window=2,5 --seeds 3 --pairs simlex.txt\n"
               "shardvec sweep corpus.svp -o boot --seeds 20 --bootstrap --slurm --sbatch partition=short",
});

}  // namespace
}  // namespace shardvec::cli
