#include "analysis/associate.hpp"
#include "cli/command.hpp"
#include "cli/finding_output.hpp"
#include "job/run_files.hpp"

namespace shardvec::cli {
namespace {

class AssociateCommand : public Command {
 public:
  void declare(Options& options) override {
    options.positional("VECTORS", &paths_, kRunsHelp).required();
    options.bind(settings_);
    output_.declare(options, "per-item", "Write each target's single-word test as CSV");
  }

  std::vector<std::string> translate(std::vector<std::string> arguments) const override {
    return repeat_flag(repeat_flag(arguments, "--targets", 2), "--attributes", 2);
  }

  ExitStatus run(const Options& /*options*/) override {
    const Runs runs = open_runs(paths_, settings_.vectors.runs, terminal());
    output_.open(runs.names, settings_.paths());
    output_.show(association_finding(associate_items(runs, settings_, {}, {}, terminal()), runs, settings_));
    return kDone;
  }

 private:
  std::vector<std::string> paths_;
  AssociateSettings settings_;
  FindingOutput output_;
};

const bool associate_registered = register_command<AssociateCommand>({
    .name = "associate",
    .group = Group::findings,
    .summary = "Test whether items lean to one set of attributes or another (WEAT)",
    .description = "With two sets of targets, tests whether X leans more to A, against B, than Y does. Each target "
                   "also gets the single-word form of the test. Effect sizes divide by the sample standard deviation, "
                   "and p is one-sided, by permutation.",
    .example = "shardvec associate runs/ --targets flowers.txt insects.txt --attributes pleasant.txt unpleasant.txt\n"
               "shardvec associate vectors.bin --targets jobs.txt --attributes female.txt male.txt --csv",
});

}  // namespace
}  // namespace shardvec::cli
