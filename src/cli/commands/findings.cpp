// The commands that make a result, and its page, from several runs.
#include "analysis/associate.hpp"
#include "analysis/axis.hpp"
#include "analysis/drift/drift.hpp"
#include "analysis/embed.hpp"
#include "analysis/stability/stability.hpp"
#include "cli/output.hpp"
#include "job/vectors/run_files.hpp"
#include "job/vectors/vector_output.hpp"

namespace shardvec::cli {
namespace {

// A command that needs only the runs and its settings.
template <class Settings>
struct RunsCommand : Command {
  // With its help, that option writes the result's table of every item.
  const char* table_option;
  const char* table_help;
  SHARDVEC_POSITIONAL(Arguments, paths, "VECTORS",
                      "A model with resamples, a vector file for each run, or a folder of runs", required());
  SHARDVEC_DECLARE(if (table_help != nullptr) options.setting(table_option, output.table_path, table_help));
  SHARDVEC_GROUP(ResultOutput, output);
  SHARDVEC_GROUP(Settings, settings);

  explicit RunsCommand(const char* option = nullptr, const char* text = nullptr)
      : table_option(option), table_help(text) {}
  virtual Result measure(const Runs& runs) const = 0;

  void run() override {
    output.open();
    output.show(measure(open_runs(paths, runs_settings(settings), terminal())));
  }
};

struct StabilityCommand : RunsCommand<StabilitySettings> {
  StabilityCommand() : RunsCommand("per-word", "Write every measured word's overlap as CSV") {}
  Result measure(const Runs& runs) const override {
    return compare_runs(runs, settings, output.wants_page(), terminal());
  }
};

const bool stability_registered = register_command<StabilityCommand>({
    .name = "stability",
    .group = Group::vectors,
    .summary = "Measure how well samples of the corpus, or runs, agree",
    .description = "Gives the share of each word's nearest neighbours that two runs have in common, averaged over "
                   "all pairs of runs: overall, by frequency band and for each word. The runs need not be aligned. "
                   "Given one model with resamples, it compares disjoint halves of the corpus.",
    .example = "shardvec stability model.svv --words terms.txt\n"
               "shardvec stability run1.bin run2.bin run3.bin --pairs pairs.csv --html stability.html",
});

struct AssociateCommand : RunsCommand<AssociateSettings> {
  AssociateCommand() : RunsCommand("per-item", "Write each target's single-word test as CSV") {}
  Result measure(const Runs& runs) const override { return associate_items(runs, settings, {}, {}, terminal()); }

  Arguments translate(Arguments arguments) const override {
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

// For the commands whose rows are either a list's items or a pack's documents.
struct DocumentRows {
  SHARDVEC_SETTING(bool, documents, false,
                   "In place of items, a row for each document of the pack, with its kept fields",
                   needs("corpus", "which has the documents").excludes("items").excludes("column"));

  // Nothing for items.
  std::optional<DocumentSettings> settle(auto& settings, const std::string& poles = {}) const {
    const ItemSettings& vectors = settings.vectors;
    if (documents)
      return DocumentSettings{poles, vectors.corpus, {settings.rows.where}, vectors.runs.lists, vectors.runs.threads};
    if (settings.items.empty()) fail<UsageError>("--items is missing: name a list, or give --corpus PACK --documents");
    share_conditions(settings.rows, settings.vectors);
    return std::nullopt;
  }
};

struct AxisCommand : RunsCommand<AxisSettings> {
  SHARDVEC_DECLARE(options.bind(static_cast<RunsCommand&>(*this)));
  SHARDVEC_GROUP(DocumentRows, rows);

  Result measure(const Runs& runs) const override { return place_on_axis(runs, settings, {}, {}, terminal()); }

  void run() override {
    const std::optional<DocumentSettings> documents = rows.settle(settings, settings.poles);
    if (!documents) return RunsCommand::run();
    output.open();
    DocumentScorer scorer(open_runs(paths, settings.vectors.runs, terminal()), *documents, {}, terminal());
    if (output.style.csv) {
      scorer.write_csv(print);
    } else {
      output.style.json ? scorer.write_json(print) : scorer.score([](const ScoredDocument&) {});
    }
    output.write_files(scorer.result());
    if (!output.style.csv && !output.style.json) output.print_result(scorer.result());
  }
};

const bool axis_registered = register_command<AxisCommand>({
    .name = "axis",
    .group = Group::findings,
    .summary = "Place items, or every document, between two poles",
    .description = "The axis is the mean of the differences of the pairs, such as rich minus poor, and an item's place "
                   "is its cosine with the axis. An item without a vector keeps its row and has no value.",
    .example = "shardvec axis runs/ --poles wealth.csv --items sports.txt --html sports.html\n"
               "shardvec axis model.svv --poles wealth.csv --corpus news.svp --documents --csv > places.csv",
});

struct EmbedCommand : Command {
  SHARDVEC_POSITIONAL(Arguments, paths, "VECTORS", "A vector file, or runs to align and average", required());
  SHARDVEC_DECLARE(options.setting("output", target.path, "Where the rows go: .csv, or any vector format")
                       .short_name('o')
                       .required());
  SHARDVEC_GROUP(VectorTarget, target);
  EmbedSettings settings;
  SHARDVEC_DECLARE(options.bind_except(settings, {"spread"}));
  SHARDVEC_GROUP(DocumentRows, choice);
  SHARDVEC_GROUP(ResultOutput, output);

  void run() override {
    const std::optional<DocumentSettings> documents = choice.settle(settings);
    if (documents && output.style.csv)
      fail<UsageError>("with --documents the rows go to --output; drop --csv, or give -o -");
    output.open(target.path);
    VectorOutput rows(target, terminal(), true);
    const Runs runs = open_runs(paths, settings.vectors.runs, terminal());
    if (documents) {
      DocumentScorer scorer(runs, *documents, {}, terminal());
      rows.write(scorer, documents->threads);
      return output.show(scorer.result());
    }
    auto [items, result] = embed_items(runs, settings, {}, output.wants_page(), terminal());
    rows.write(std::move(items), result.step(false), settings.vectors.runs.threads);
    output.show(result);
  }
};

const bool embed_registered = register_command<EmbedCommand>({
    .name = "embed",
    .group = Group::findings,
    .summary = "Give a vector to each word, phrase or sentence of a list, or to every document",
    .description =
        "Writes one row for each item, in order and as spelt. An item's vector comes from its words, and "
        "with --corpus also from the words around it in the pack, with no training. In CSV each row says how "
        "it was made and how often the item was seen.",
    .example = "shardvec embed vectors.bin --items stimuli.csv --column brand --corpus corpus.svp -o brands.csv\n"
               "shardvec embed model.svv --corpus news.svp --documents -o articles.csv",
});

struct DriftCommand : Command {
  SHARDVEC_SETTING(Arguments, period, {}, "A period's name and its runs or their folder, earliest period first",
                   takes("NAME=VECTORS...").required());
  SHARDVEC_GROUP(DriftSettings, settings);
  SHARDVEC_DECLARE(options.setting("per-word", output.table_path, "Write every ranked word's change as CSV"));
  SHARDVEC_GROUP(ResultOutput, output);

  Arguments translate(Arguments arguments) const override {
    return repeat_flag(arguments, "--period", arguments.size() + 1);
  }

  void run() override {
    const std::vector<Period> periods = open_named_runs(period, "⟦period⟧", settings.runs, terminal());
    output.open();
    output.show(measure_drift(periods, settings, {}, terminal()).result);
  }
};

const bool drift_registered = register_command<DriftCommand>({
    .name = "drift",
    .group = Group::findings,
    .summary = "Rank and follow the words that change from period to period",
    .description = "Aligns every run into one space. A word's change between periods is set against its change between "
                   "runs of one period, and that ratio against those of words of like frequency. Followed words get "
                   "their path, and their neighbours in each period.",
    .example =
        "shardvec drift --period 1990s=runs/1990s --period 2010s=runs/2010s --words terms.txt --html drift.html\n"
        "shardvec drift --period early=a1.bin a2.bin --period late=b1.bin b2.bin",
});

}  // namespace
}  // namespace shardvec::cli
