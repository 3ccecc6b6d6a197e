#include "sweep/sweep.hpp"

#include "cli/command.hpp"
#include "cli/output_style.hpp"
#include "cli/signals.hpp"
#include "sweep/results.hpp"

namespace shardvec::cli {
namespace {

class SweepCommand : public Command {
 public:
  void declare(Options& options) override {
    options.section("Runs");
    options.positional("CORPUS", &corpus_, "A pack").required();
    options.bind(settings_);
    options.setting("collect", collect_, "Run nothing; show the table as it stands");
    options.bind(style_);
    options.section("Slurm");
    options.setting("slurm", slurm_, "Submit the unfinished runs as a job array");
    options.bind(array_);
  }

  ExitStatus run(const Options& /*options*/) override {
    if (!slurm_ && !collect_ && (array_.no_submit || array_.max_tasks || !array_.sbatch.empty())) {
      fail<UsageError>("--sbatch, --max-tasks and --no-submit describe a job array; add --slurm");
    }
    const Sweep sweep(corpus_, settings_, {.notify = log_text});
    if (slurm_ && !collect_ && !sweep.is_finished()) return show(sweep.submit(array_, catch_stop_signals()));

    const RunOutcome outcome = collect_ ? RunOutcome::done : sweep.run(catch_stop_signals());
    if (outcome == RunOutcome::stopped) log(Level::warning, "stopped early; the same command resumes the sweep");
    const Json results = sweep.results();
    style_.json ? print_json({{"runs", results}}) : style_.print_table(tabulate_runs(results, style_.csv));
    if (outcome == RunOutcome::stopped) return kStoppedEarly;
    return outcome == RunOutcome::failed ? kFailed : kDone;
  }

 private:
  ExitStatus show(const JobArray& array) const {
    if (array.job) {
      log(Level::info, "submitted {} runs as job {}; the same command with --collect shows the table",
          array.runs.size(), *array.job);
    }
    print(style_.json ? json_text(json_of(array)) : array.job.value_or(array.script) + '\n');
    return kDone;
  }

  std::string corpus_;
  SweepSettings settings_;
  ArraySettings array_;
  OutputStyle style_;
  bool collect_ = false;
  bool slurm_ = false;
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
