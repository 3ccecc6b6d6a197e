#include "analysis/axis.hpp"
#include "cli/command.hpp"
#include "cli/finding_output.hpp"
#include "job/run_files.hpp"

namespace shardvec::cli {
namespace {

class AxisCommand : public Command {
 public:
  void declare(Options& options) override {
    options.positional("VECTORS", &paths_, kRunsHelp).required();
    options.bind(settings_);
    output_.declare(options);
  }

  ExitStatus run(const Options& /*options*/) override {
    const Runs runs = open_runs(paths_, settings_.vectors.runs, terminal());
    output_.open(runs.names, settings_.paths());
    output_.show(placement_finding(place_on_axis(runs, settings_, {}, {}, terminal()), runs, settings_));
    return kDone;
  }

 private:
  std::vector<std::string> paths_;
  AxisSettings settings_;
  FindingOutput output_;
};

const bool axis_registered = register_command<AxisCommand>({
    .name = "axis",
    .group = Group::findings,
    .summary = "Place items between two poles",
    .description = "The axis is the mean of the differences of the pairs, such as rich minus poor, and an item's place "
                   "is its cosine with the axis. An item without a vector keeps its row and has no value.",
    .example = "shardvec axis runs/ --poles wealth.csv --items sports.txt --html sports.html",
});

}  // namespace
}  // namespace shardvec::cli
