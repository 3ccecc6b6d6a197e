#include "analysis/compare_runs.hpp"
#include "cli/command.hpp"
#include "cli/console.hpp"
#include "core/atomic_file.hpp"
#include "core/error.hpp"
#include "job/load_vectors.hpp"
#include "job/output_guards.hpp"
#include "job/run_files.hpp"

namespace shardvec::cli {
namespace {

class StabilityCommand : public Command {
 public:
  void declare(Options& options) override {
    options.positional("VECTORS", &paths_, "Two runs or more, or a folder of them").required();
    options.setting("per-word", per_word_path_, "Write every measured word's overlap as CSV");
    options.setting("html", html_path_, "Write a self-contained page with charts and settings");
    options.setting("json", json_, "Print JSON");
    options.bind(settings_);
  }

  ExitStatus run(const Options& /*options*/) override {
    paths_ = expand_run_folders(paths_, terminal());
    settings_.validate(paths_.size());
    if (int{json_} + int{html_path_ == "-"} + int{per_word_path_ == "-"} > 1) {
      fail<UsageError>("only one result can go to standard output; name a file for the other");
    }
    const RunSeries runs = runs_in_files(paths_, settings_.threads, terminal());
    std::vector<std::string> inputs = settings_.paths();
    inputs.insert(inputs.end(), paths_.begin(), paths_.end());
    for (const std::string& output : {html_path_, per_word_path_}) refuse_as_output(output, inputs);
    std::optional<AtomicFile> html;
    std::optional<AtomicFile> per_word;
    if (!html_path_.empty()) html.emplace(html_path_);
    if (!per_word_path_.empty()) per_word.emplace(per_word_path_);

    const StabilityReport report = compare_runs(runs, settings_, {.wants_page = html.has_value()}, terminal());
    if (html) html->write(stability_page(report));
    if (per_word) per_word->write(word_table(report.stability.words).csv());
    if (html) html->commit();
    if (per_word) per_word->commit();
    if (html_path_ == "-" || per_word_path_ == "-") return kDone;
    print(json_ ? json_text(json_of(report)) : stability_text(report));
    return kDone;
  }

 private:
  std::vector<std::string> paths_;
  std::string per_word_path_;
  std::string html_path_;
  bool json_ = false;
  StabilitySettings settings_;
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
