#include "analysis/predict.hpp"
#include "cli/runs_command.hpp"

namespace shardvec::cli {
namespace {

struct PredictCommand : RunsCommand<PredictSettings> {
  PredictCommand() : RunsCommand("per-item", "Write each rated item's out-of-fold prediction as CSV") {}

  Result measure(const Runs& runs, const PredictSettings& settings, bool /*for_page*/) const override {
    return predict_ratings(runs, settings, {}, {}, terminal());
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
