#include "analysis/drift/drift.hpp"
#include "cli/command.hpp"
#include "cli/result_output.hpp"
#include "job/vectors/run_files.hpp"

namespace shardvec::cli {
namespace {

class DriftCommand : public Command {
 public:
  void declare(Options& options) override {
    options.setting("period", periods_, "A period's name and its runs or their folder, earliest period first")
        .takes("NAME=VECTORS...")
        .required();
    options.bind(settings_);
    output_.declare(options, "per-word", "Write every tested word's change as CSV");
  }

  std::vector<std::string> translate(std::vector<std::string> arguments) const override {
    return repeat_flag(arguments, "--period", arguments.size() + 1);
  }

  ExitStatus run(const Options& /*options*/) override {
    const std::vector<Period> periods = open_periods(periods_, settings_.runs, terminal());
    output_.open();
    output_.show(measure_drift(periods, settings_, {}, terminal()).result);
    return kDone;
  }

 private:
  std::vector<std::string> periods_;
  DriftSettings settings_;
  ResultOutput output_;
};

const bool drift_registered = register_command<DriftCommand>({
    .name = "drift",
    .group = Group::findings,
    .summary = "Find and follow the words that change from period to period",
    .description = "Aligns every run into one space. A word's change between periods is set against its change between "
                   "runs of one period, and that ratio against those of words of like frequency. Followed words get "
                   "their path, and their neighbours in each period.",
    .example =
        "shardvec drift --period 1990s=runs/1990s --period 2010s=runs/2010s --words terms.txt --html drift.html\n"
        "shardvec drift --period early=a1.bin a2.bin --period late=b1.bin b2.bin",
});

}  // namespace
}  // namespace shardvec::cli
