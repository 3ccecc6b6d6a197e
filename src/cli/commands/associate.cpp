#include "analysis/associate.hpp"
#include "cli/runs_command.hpp"

namespace shardvec::cli {
namespace {

struct AssociateCommand : RunsCommand<AssociateSettings> {
  AssociateCommand() : RunsCommand("per-item", "Write each target's single-word test as CSV") {}

  Result measure(const Runs& runs, const AssociateSettings& settings, bool /*for_page*/) const override {
    return associate_items(runs, settings, {}, {}, terminal());
  }

  std::vector<std::string> translate(std::vector<std::string> arguments) const override {
    return repeat_flag(repeat_flag(arguments, "--targets", 2), "--attributes", 2);
  }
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
