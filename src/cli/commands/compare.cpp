// The command that compares groups of a pack's documents.
#include "analysis/compare/compare.hpp"

#include "cli/output.hpp"
#include "job/vectors/run_files.hpp"

namespace shardvec::cli {
namespace {

struct CompareCommand : Command {
  SHARDVEC_POSITIONAL(std::string, path, "VECTORS", "One model, which need not have been trained on the pack",
                      required());
  SHARDVEC_GROUP(CompareSettings, settings);
  SHARDVEC_GROUP(ResultOutput, output);

  Arguments translate(Arguments arguments) const override {
    return repeat_flag(repeat_flag(arguments, "--groups", Groups::kMost), "--breaks", Groups::kMost);
  }

  void run() override {
    output.open();
    const Runs runs = open_runs({&path, 1}, {.lists = settings.lists, .threads = settings.threads}, terminal());
    output.show(compare_usage(runs, settings, {}, terminal()));
  }
};

const bool compare_registered = register_command<CompareCommand>({
    .name = "compare",
    .group = Group::findings,
    .summary = "Test whether groups of documents, or periods, use a word differently",
    .description =
        "Averages the words around each item in each group, with no training, and gives the squared distance "
        "between the groups, a permutation p, and q for the false-discovery rate. Documents of one author or "
        "outlet are not independent, so it clusters on a kept field that is nested in the groups.",
    .example = "shardvec compare model.svv --corpus news.svp --by side --groups left right --cluster outlet\n"
               "shardvec compare model.svv --corpus news.svp --by date --bin year --items terms.txt --html terms.html",
});

}  // namespace
}  // namespace shardvec::cli
