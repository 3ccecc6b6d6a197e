#include "analysis/stability/stability.hpp"
#include "cli/runs_command.hpp"

namespace shardvec::cli {
namespace {

struct StabilityCommand : RunsCommand<StabilitySettings> {
  StabilityCommand() : RunsCommand("per-word", "Write every measured word's overlap as CSV") {}

  Result measure(const Runs& runs, const StabilitySettings& settings, bool for_page) const override {
    return compare_runs(runs, settings, for_page, terminal());
  }
};

const bool stability_registered = register_command<StabilityCommand>({
    .name = "stability",
    .group = Group::vectors,
    .summary = "Measure how well several runs agree",
    .description = "Gives the share of each word's nearest neighbours that two runs have in common, averaged over "
                   "all pairs of runs: overall, by frequency band and for each word. The runs need not be aligned.",
    .example = "shardvec stability run1.bin run2.bin run3.bin --pairs pairs.csv --html stability.html",
});

}  // namespace
}  // namespace shardvec::cli
