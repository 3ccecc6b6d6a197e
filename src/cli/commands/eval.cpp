#include "cli/command.hpp"
#include "cli/console.hpp"
#include "cli/vectors/benchmarks.hpp"
#include "cli/vectors/table.hpp"
#include "core/error.hpp"
#include "core/json.hpp"

namespace shardvec::cli {
namespace {

class EvalCommand : public Command {
 public:
  void declare(Options& options) override {
    options.positional("VECTORS", &path_, "A vector file").required();
    benchmarks_.declare(options, "pairs");
    options.setting("sections", sections_, "List each section of the analogy sets too");
    style_.declare(options);
    options.threads(threads_);
  }

  ExitStatus run(const Options& /*options*/) override {
    style_.check();
    if (benchmarks_.paths().empty()) fail<UsageError>("nothing to score on; give --analogies FILE or --pairs FILE");
    benchmarks_.read();
    const Json scores = benchmarks_.score(read_unit_vectors(path_, threads_, benchmarks_.rows_needed()), threads_);
    if (style_.json) {
      print_json(scores);
    } else {
      style_.print_table(tabulate(scores));
    }
    bool scored_any = false;
    for (const Json& sets : scores) {
      for (const Json& set : sets) {
        scored_any = scored_any || set["attempted"] != 0;
        if (set["attempted"] != 0) continue;
        log(Level::warning, "{}: every item has a word that {} lacks; check the language, or raise --restrict",
            set["file"].get<std::string>(), path_);
      }
    }
    return scored_any ? kDone : kFailed;
  }

 private:
  Table tabulate(const Json& scores) const {
    Table table({"set", "measure", "score", "attempted", "total", "coverage"});
    const auto add = [&](const std::string& name, const std::string& measure, const Json& entry) {
      table.add({name, measure, number_or_nan(entry[measure]), entry["attempted"].get<uint64_t>(),
                 entry["total"].get<uint64_t>(), number_or_nan(entry["coverage"])});
    };
    for (const Json& set : scores["analogies"]) {
      const auto file = set["file"].get<std::string>();
      add(file, "accuracy", set);
      if (!sections_) continue;
      for (const Json& section : set["sections"]) {
        add((style_.csv ? file + ": " : "  ") + section["section"].get<std::string>(), "accuracy", section);
      }
    }
    for (const Json& set : scores["pairs"]) {
      for (const char* measure : {"spearman", "pearson"}) add(set["file"].get<std::string>(), measure, set);
    }
    return table;
  }

  std::string path_;
  Benchmarks benchmarks_;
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
