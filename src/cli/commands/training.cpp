// The commands that train.
#include "bench/node_survey.hpp"
#include "cli/output.hpp"
#include "cli/program.hpp"
#include "job/curve.hpp"
#include "job/needs.hpp"
#include "job/train_files.hpp"
#include "sweep/sweep.hpp"

namespace shardvec::cli {
namespace {

struct TrainCommand : Command {
  SHARDVEC_POSITIONAL(Arguments, inputs, "INPUT", "A pack, or text as `pack` takes it", required());
  SHARDVEC_SETTING(bool, dry_run, false, "Predict memory, output size and time from a short trial, and write nothing");
  SHARDVEC_SETTING(bool, json, false, "Print the prediction, or the finished run's report, as JSON");
  SHARDVEC_GROUP(TrainSettings, settings);

  void run() override {
    refuse_json_beside(settings.outputs.vectors, declared);
    JobHooks hooks{terminal(), nullptr, &program_transport()};
    const auto save_on_signals = [&] {
      if (!settings.request.checkpoint.empty()) hooks.stop = &catch_stop_signals();
    };
    const Json result =
        dry_run ? predict_training(inputs, settings, declared, hooks)
                : parse_record(train_files(inputs, settings, declared, hooks, save_on_signals).provenance.record);
    if (hooks.transport->is_leader() && (json || dry_run)) print(json ? json_text(result) : prediction_text(result));
  }
};

const bool train_registered = register_command<TrainCommand>({
    .name = "train",
    .group = Group::training,
    .summary = "Train word vectors from a pack or from text",
    .description = "Text is packed into a temporary file first. To train on a corpus more than once, run `pack` and "
                   "train on the result.",
    .example = "shardvec train corpus.svp -o model.svv --resamples 10\n"
               "shardvec train news.jsonl.zst -o vectors.vec --dim 100 --checkpoint state --report run.json",
});

struct CurveCommand : Command {
  SHARDVEC_POSITIONAL(Arguments, inputs, "INPUT", "A pack, or text as `pack` takes it", required());
  SHARDVEC_GROUP(ResultOutput, output);
  SHARDVEC_GROUP(CurveSettings, settings);

  void run() override {
    output.open();
    output.show(measure_curve(inputs, settings, declared, {terminal()}));
  }
};

const bool curve_registered = register_command<CurveCommand>({
    .name = "curve",
    .group = Group::training,
    .summary = "See whether a corpus is large enough",
    .description =
        "Trains on two disjoint eighths, quarters and halves of the corpus, each as if it were the whole, and "
        "gives the neighbours that the two share, and their scores, at each size.",
    .example = "shardvec curve corpus.svp --pairs simlex.txt --html curve.html",
});

struct SweepCommand : Command {
  SHARDVEC_SECTION("Runs");
  SHARDVEC_POSITIONAL(std::string, corpus, "CORPUS", "A pack", required());
  SHARDVEC_GROUP(SweepSettings, settings);
  SHARDVEC_SETTING(bool, collect, false, "Run nothing; show the table as it stands");
  SHARDVEC_GROUP(OutputStyle, style);
  SHARDVEC_SECTION("Slurm");
  SHARDVEC_SETTING(bool, slurm, false, "Submit the unfinished runs as a job array");
  SHARDVEC_GROUP(ArraySettings, array);

  void run() override {
    if (!slurm && !collect && array.is_given())
      fail<UsageError>("--sbatch, --max-tasks and --no-submit describe a job array; add --slurm");
    const SweepMode mode = collect ? SweepMode::collect : slurm ? SweepMode::slurm : SweepMode::here;
    const auto [outcome, results] = run_sweep(corpus, settings, mode, array, {.notify = log_text}, catch_stop_signals);
    if (results.contains("script"))
      return print(style.json ? json_text(results) : plain_text(results[array.no_submit ? "script" : "job"]) + '\n');
    if (outcome == RunOutcome::stopped) log(Level::warning, "stopped early; the same command resumes the sweep");
    const ResultTable table = tabulate_runs(results, style.csv ? TableFor::csv : TableFor::terminal);
    print(style.json ? json_text({{"runs", results}}) : style.csv ? table.csv() : table.text());
    if (outcome != RunOutcome::done) status = outcome == RunOutcome::stopped ? kStoppedEarly : kFailed;
  }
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

struct BenchCommand : Command {
  SHARDVEC_POSITIONAL(std::string, path, "CORPUS",
                      "A pack; without one, 30 million tokens of 200,000 words are generated");
  SHARDVEC_SETTING(bool, json, false, "Print JSON");
  SHARDVEC_GROUP(SurveySettings, settings);

  void run() override {
    const Survey survey = survey_node(path, settings, terminal());
    print(json ? json_text(survey.json) : survey.text);
  }
};

const bool bench_registered = register_command<BenchCommand>({
    .name = "bench",
    .group = Group::training,
    .summary = "Measure this machine's speed and scaling, and recommend flags",
    .description = "Times the reader alone, and then packing and lock-free, deterministic and replicated training on "
                   "1, 2, 4... threads, with each trainer's loss. On a cluster, run it inside a job.",
    .example = "shardvec bench corpus.svp",
});

}  // namespace
}  // namespace shardvec::cli
