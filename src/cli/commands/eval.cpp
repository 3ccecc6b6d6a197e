#include "analysis/eval/benchmarks.hpp"
#include "cli/command.hpp"
#include "cli/output_style.hpp"
#include "job/vectors/load_vectors.hpp"

namespace shardvec::cli {
namespace {

class EvalCommand : public Command {
 public:
  void declare(Options& options) override {
    options.positional("VECTORS", &path_, "A vector file").required();
    options.bind(settings_);
    options.setting("sections", sections_, "List each section of the analogy sets too");
    options.bind(style_);
    options.threads(threads_);
  }

  ExitStatus run(const Options& /*options*/) override {
    settings_.require_sets();
    const Benchmarks benchmarks(settings_, terminal());
    WordSpace space = load_space(path_, {.limit = benchmarks.rows_needed(), .threads = threads_}, terminal());
    const Result result =
        benchmarks.evaluate(std::move(space).with_unit_rows(threads_), sections_, threads_, terminal());
    style_.show(result);
    return result.found_nothing ? kFailed : kDone;
  }

 private:
  std::string path_;
  BenchmarkSettings settings_;
  bool sections_ = false;
  OutputStyle style_;
  uint32_t threads_ = 1;
};

const bool eval_registered = register_command<EvalCommand>({
    .name = "eval",
    .group = Group::vectors,
    .summary = "Score vectors on analogy and similarity sets",
    .description = "Scores as gensim does: words are compared in upper case, and an item with an unknown word is left "
                   "out, so read each score with its coverage. Repeat --analogies and --pairs for several sets.",
    .example = "shardvec eval vectors.bin --analogies questions-words.txt --pairs wordsim353.tsv --restrict 30000",
});

}  // namespace
}  // namespace shardvec::cli
