// The command that predicts what people do from the vectors of items.
#include "analysis/predict.hpp"

#include "cli/output.hpp"
#include "job/vectors/run_files.hpp"

namespace shardvec::cli {
namespace {

struct PredictCommand : Command {
  SHARDVEC_POSITIONAL(Arguments, paths, "VECTORS",
                      "A model with resamples, a vector file for each run, or a folder of runs", required());
  SHARDVEC_DECLARE(options.setting("per-item", output.table_path,
                                   "Write each rated item's out-of-fold prediction as CSV"));
  SHARDVEC_GROUP(ResultOutput, output);
  SHARDVEC_GROUP(PredictSettings, settings);

  void run() override {
    output.open();
    output.show(predict_ratings(open_runs(paths, settings.vectors.runs, terminal()), settings, {}, {}, terminal()));
  }
};

const bool predict_registered = register_command<PredictCommand>({
    .name = "predict",
    .group = Group::findings,
    .summary = "Predict people's ratings of items from their vectors",
    .description = "Fits a ridge regression to each target, and gives the correlation between the ratings and the "
                   "predictions for items that the model did not see. Repeated items are averaged, and a missing "
                   "rating is counted and left out. With --items, --csv prints the new items' predictions.",
    .example = "shardvec predict runs/ --ratings ratings.csv --target warmth --corpus corpus.svp --html warmth.html\n"
               "shardvec predict vectors.bin --ratings ratings.csv --target warmth --items new.txt --csv",
});

}  // namespace
}  // namespace shardvec::cli
