#include "analysis/stability.hpp"

#include <algorithm>
#include <cmath>

#include "cli/command.hpp"
#include "cli/console.hpp"
#include "cli/vectors/benchmarks.hpp"
#include "cli/vectors/output.hpp"
#include "cli/vectors/stability_report.hpp"
#include "core/atomic_file.hpp"
#include "core/error.hpp"
#include "core/json.hpp"
#include "job/output_guards.hpp"

namespace shardvec::cli {
namespace {

constexpr size_t kMostMapped = 100;
constexpr size_t kMappedByDefault = 30;

Json parse_train_report(const Path& path) {
  const Json report = Json::parse(read_whole_file(path), nullptr, false);
  const bool sound = report.is_object() && report.contains("loss") && report["loss"].is_array();
  return sound ? report : Json();
}

// NAME.json beside NAME.bin, or the report.json in one of a sweep's folders.
Json report_beside(const Path& vectors) {
  Path path = Path(vectors).replace_extension(".json");
  std::error_code ignored;
  if (!exists(path, ignored) && vectors.stem() == "vectors") path.replace_filename("report.json");
  return path != vectors && is_regular_file(path, ignored) ? parse_train_report(path) : Json();
}

class StabilityCommand : public Command {
 public:
  void declare(Options& options) override {
    options.positional("VECTORS", &paths_, "Two runs or more").required();
    options.setting("top", top_, "Neighbours to compare for each word").short_name('k').range(1, 10000);
    options.setting("among", among_, "Take neighbours from the N most frequent words").range(2);
    options.setting("limit", limit_, "Measure the N most frequent words").range(1).default_is("as --among");
    options.setting("words", words_path_, "List and map these words, one a line, however rare");
    options.setting("pairs", pairs_path_, "Give the mean cosine and the spread of these pairs");
    options.setting("per-word", per_word_path_, "Write every measured word's overlap as CSV");
    options.setting("html", html_path_, "Write a self-contained page with charts and settings");
    options.setting("train-report", report_paths_, "A run's `train --report`; once for each run, in order")
        .default_is("NAME.json beside NAME.bin");
    options.setting("json", json_, "Print JSON");
    options.threads(threads_);
    options.section("Scores for each run");
    benchmarks_.declare(options, "similarity");
  }

  ExitStatus run(const Options& /*options*/) override {
    check();
    std::optional<AtomicFile> html;
    std::optional<AtomicFile> per_word;
    if (!html_path_.empty()) html.emplace(html_path_);
    if (!per_word_path_.empty()) per_word.emplace(per_word_path_);
    StabilityReport report = read_small_inputs();

    const RunComparison comparison = compare(report);
    report.stability = comparison.measure(top_, limit_.value_or(among_), threads_);
    warn_of_lost_words(report.stability);
    if (html) {
      html->write(stability_page(report, comparison.map(words_to_map(report), threads_)));
      html->commit();
    }
    if (per_word) {
      per_word->write(word_table(report.stability.words).csv());
      per_word->commit();
    }
    if (html_path_ != "-" && per_word_path_ != "-") {
      print(json_ ? json_text(stability_json(report)) : stability_text(report));
    }
    return kDone;
  }

 private:
  void check() const {
    if (paths_.size() < 2) fail<UsageError>("stability compares runs; give two vector files or more");
    if (limit_ > among_) fail<UsageError>("--limit is above --among, which is {}; raise that too", among_);
    if (!report_paths_.empty() && report_paths_.size() != paths_.size()) {
      fail<UsageError>("there are {} runs, but {} of --train-report; give one for each run", paths_.size(),
                       report_paths_.size());
    }
    if (int{json_} + int{html_path_ == "-"} + int{per_word_path_ == "-"} > 1) {
      fail<UsageError>("only one result can go to standard output; name a file for the other");
    }
    for (const std::string& path : paths_) require_readable(path);
    std::vector<std::string> inputs = benchmarks_.paths();
    for (const auto& more : {paths_, report_paths_, {words_path_, pairs_path_}}) {
      inputs.insert(inputs.end(), more.begin(), more.end());
    }
    for (const std::string& output : {html_path_, per_word_path_}) refuse_as_output(output, inputs);
  }

  StabilityReport read_small_inputs() {
    StabilityReport report;
    report.among = among_;
    benchmarks_.read();
    if (!words_path_.empty()) chosen_ = read_words(words_path_);
    if (!pairs_path_.empty()) {
      const PairSet set = read_pairs(pairs_path_, PairScores::ignored);
      for (const WordPair& pair : set.pairs) report.pairs.push_back({pair.first, pair.second, {}});
    }
    for (size_t i = 0; i < paths_.size(); ++i) {
      ComparedRun& one = report.runs.emplace_back();
      one.file = paths_[i];
      if (!report_paths_.empty()) {
        one.training = parse_train_report(report_paths_[i]);
        if (one.training.is_null()) fail("{}: is not a report; give what `train --report` wrote", report_paths_[i]);
      } else if (!html_path_.empty()) {
        one.training = report_beside(paths_[i]);
      }
    }
    return report;
  }

  // Holds one whole run at a time.
  RunComparison compare(StabilityReport& report) {
    std::optional<RunComparison> comparison;
    for (ComparedRun& one : report.runs) {
      const Vectors vectors = read_unit_vectors(one.file, threads_);
      WordFinder finder(vectors.words, one.file);
      if (!comparison) {
        respell_chosen(vectors.words, finder, report.pairs);
        comparison.emplace(among_, chosen_);
      }
      comparison->add(vectors, one.file);
      one.words = vectors.words.size();
      one.dim = vectors.matrix.dim();
      one.scores = benchmarks_.score(vectors, threads_);
      for (PairCosines& pair : report.pairs) {
        const std::optional<uint32_t> first = finder.find(pair.first);
        const std::optional<uint32_t> second = finder.find(pair.second);
        pair.cosines.push_back(first && second ? cosine(vectors.matrix.row(*first), vectors.matrix.row(*second)) : NAN);
      }
      one.unknown = finder.report_unknown();
    }
    return std::move(*comparison);
  }

  // As the first run spells them, each once. Without a list, the pairs' words are the chosen ones.
  void respell_chosen(const Vocabulary& words, WordFinder& finder, const std::vector<PairCosines>& pairs) {
    std::vector<std::string> typed = std::exchange(chosen_, {});
    if (typed.empty()) {
      for (const PairCosines& pair : pairs) typed.insert(typed.end(), {pair.first, pair.second});
    }
    std::vector<bool> taken(words.size());
    for (const std::string& word : typed) {
      const std::optional<uint32_t> row = finder.find(word);
      if (!row || taken[*row]) continue;
      taken[*row] = true;
      chosen_.emplace_back(words.word(*row));
    }
  }

  void warn_of_lost_words(const Stability& stability) const {
    const auto kept = static_cast<size_t>(std::ranges::count(stability.words, true, &WordStability::is_chosen));
    if (kept == chosen_.size()) return;
    log(Level::warning, "chosen words left out because some run lacks them: {} of {}", chosen_.size() - kept,
        chosen_.size());
  }

  std::vector<std::string> words_to_map(const StabilityReport& report) const {
    if (chosen_.size() > kMostMapped) log(Level::info, "the map shows the first {} chosen words", kMostMapped);
    std::vector<std::string> words = chosen_;
    words.resize(std::min(words.size(), kMostMapped));
    if (!words.empty()) return words;
    const std::vector<WordStability>& all = report.stability.words;
    for (size_t i = 0; i < all.size(); i += divide_up(all.size(), kMappedByDefault)) words.push_back(all[i].word);
    return words;
  }

  std::vector<std::string> paths_;
  uint32_t top_ = 10;
  uint32_t among_ = 20000;
  std::optional<uint32_t> limit_;
  std::string words_path_;
  std::string pairs_path_;
  std::string per_word_path_;
  std::string html_path_;
  std::vector<std::string> report_paths_;
  bool json_ = false;
  uint32_t threads_ = 1;
  Benchmarks benchmarks_;
  std::vector<std::string> chosen_;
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
