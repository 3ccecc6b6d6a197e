#include "analysis/predict.hpp"
#include "cli/command.hpp"
#include "cli/finding_output.hpp"
#include "job/run_files.hpp"

namespace shardvec::cli {
namespace {

class PredictCommand : public Command {
 public:
  void declare(Options& options) override {
    options.positional("VECTORS", &paths_, kRunsHelp).required();
    options.bind(settings_);
    output_.declare(options, "per-item", "Write each rated item's out-of-fold prediction as CSV");
  }

  ExitStatus run(const Options& /*options*/) override {
    const Runs runs = open_runs(paths_, settings_.vectors.runs, terminal());
    output_.open(runs.names, settings_.paths());
    output_.show(prediction_finding(predict_ratings(runs, settings_, {}, {}, terminal()), runs, settings_));
    return kDone;
  }

 private:
  std::vector<std::string> paths_;
  PredictSettings settings_;
  FindingOutput output_;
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
