// The command that predicts what people do from the vectors of items.
#include "analysis/predict/choices.hpp"
#include "cli/output.hpp"
#include "job/vectors/run_files.hpp"

namespace shardvec::cli {
namespace {

struct PredictCommand : Command {
  SHARDVEC_POSITIONAL(Arguments, paths, "VECTORS",
                      "A model with resamples, a vector file for each run, or a folder of runs");
  SHARDVEC_SETTING(Arguments, model, {}, "In place of VECTORS, a name and its runs; give two or more to compare them",
                   takes("NAME=VECTORS...").excludes("per-item"));
  SHARDVEC_DECLARE(options.bind(settings.common, {"ratings", "target", "column", "items"}));
  SHARDVEC_GROUP(ChoiceSettings, settings);
  SHARDVEC_DECLARE(options.setting("per-item", output.table_path,
                                   "Write each item's out-of-fold rating, or its utility, as CSV"));
  SHARDVEC_GROUP(ResultOutput, output);

  Arguments translate(Arguments arguments) const override {
    return repeat_flag(repeat_flag(arguments, "--model", arguments.size() + 1), "--option", arguments.size() + 1);
  }

  Result measure() const {
    const PredictSettings& common = settings.common;
    if (!model.empty()) {
      const std::vector<NamedRuns> models = open_named_runs(model, "⟦model⟧", common.vectors.runs, terminal());
      return settings.choices.empty() ? compare_on_ratings(models, common, {}, terminal())
                                      : compare_on_choices(models, settings, {}, terminal());
    }
    const Runs runs = open_runs(paths, common.vectors.runs, terminal());
    return settings.choices.empty() ? predict_ratings(runs, common, {}, {}, terminal())
                                    : predict_choices(runs, settings, {}, {}, terminal());
  }

  void run() override {
    if (paths.empty() == model.empty())
      fail<UsageError>("give either VECTORS, before the options, or ⟦model⟧ NAME=VECTORS for each of several models");
    if (settings.choices.empty() && settings.common.ratings.empty())
      fail<UsageError>("there is nothing to predict; give ⟦ratings⟧ FILE or ⟦choices⟧ FILE");
    for (const char* name : {"option", "chosen", "subject", "trials"}) {
      if (declared.given(name) && settings.choices.empty())
        fail<UsageError>("⟦{}⟧ is for ⟦choices⟧, not for ratings", name);
    }
    share_conditions(settings.common.rows, settings.common.vectors);
    output.open();
    output.show(measure());
  }
};

const bool predict_registered = register_command<PredictCommand>({
    .name = "predict",
    .group = Group::findings,
    .summary = "Predict people's ratings or choices from the items' vectors",
    .description =
        "Fits a ridge regression to each target of --ratings, and gives the correlation with the predictions "
        "for items that the model did not see. Fits a conditional logit to --choices, and tests it on new "
        "trials and, apart, on new items. What is missing is counted and left out. With --items or --trials, "
        "--csv prints the new predictions.",
    .example = "shardvec predict runs/ --ratings ratings.csv --target warmth --corpus corpus.svp --html warmth.html\n"
               "shardvec predict model.svv --choices trials.csv --option left --option right --chosen taken\n"
               "shardvec predict --model news=news.svv --model books=books.svv --ratings ratings.csv --target warmth",
});

}  // namespace
}  // namespace shardvec::cli
