#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "analysis/chart.hpp"
#include "analysis/page.hpp"
#include "analysis/stability_report.hpp"
#include "core/text.hpp"
#include "core/version.hpp"
#include "corpus_tools/pack_settings.hpp"

namespace shardvec {
namespace {

std::string legend(const StabilityReport& report) {
  std::vector<std::string> files;
  for (const ComparedRun& run : report.runs) files.push_back(run.file);
  return page_legend(files);
}

std::string frequency_section(const StabilityReport& report) {
  const std::vector<StabilityBand>& bands = report.stability.bands;
  std::vector<std::string> names;
  for (const StabilityBand& band : bands) names.push_back("to " + format_count(band.last_rank));
  Chart chart(Axis::of_categories(names, "Frequency rank"), Axis::covering(std::vector{0.0, 100.0}, "Shared, %"), 280);
  for (size_t i = 0; i < bands.size(); ++i) {
    chart.bar(static_cast<double>(i), 100 * bands[i].overlap, fmt::format("{:.1f}", 100 * bands[i].overlap));
  }
  return page_section("Stability by frequency", "The share of nearest neighbours that two runs have in common.",
                      chart.svg("Shared neighbours in each frequency band"));
}

// A row for each name, with a dot for each run.
std::string dot_chart(const StabilityReport& report, std::span<const std::string> names,
                      const std::vector<std::vector<double>>& rows, const std::string& title) {
  std::vector<double> all;
  for (const std::vector<double>& row : rows) all.insert(all.end(), row.begin(), row.end());
  Axis downwards = Axis::of_categories(names, "");
  std::swap(downwards.low, downwards.high);
  Chart chart(Axis::covering(all, title), downwards, 70 + 26 * static_cast<double>(rows.size()));
  for (size_t row = 0; row < rows.size(); ++row) {
    for (size_t run = 0; run < rows[row].size(); ++run) {
      const double value = rows[row][run];
      chart.dot({value, static_cast<double>(row)}, 4, run, fmt::format("{}: {:.4f}", report.runs[run].file, value));
    }
  }
  return chart.svg(title + " in each run");
}

std::string pair_section(const StabilityReport& report) {
  constexpr size_t kMostCharted = 30;
  if (report.pairs.empty()) return "";
  std::vector<std::string> names;
  std::vector<std::vector<double>> rows;
  for (const PairCosines& pair : std::span(report.pairs).first(std::min(kMostCharted, report.pairs.size()))) {
    names.push_back(pair.first + ", " + pair.second);
    rows.push_back(pair.cosines);
  }
  return page_section(
      "Cosines of pairs",
      "The interval is Student's, for the mean over runs, and narrows with more runs. For bootstrap runs, "
      "sd estimates the uncertainty that comes from the corpus.",
      dot_chart(report, names, rows, "Cosine") + pair_table(report).html());
}

std::string score_section(const StabilityReport& report) {
  std::vector<std::string> names;
  std::vector<std::vector<double>> rows;
  for (const SetScores& set : set_scores(report)) {
    names.push_back(std::filesystem::path(set.file).filename().string());
    rows.push_back(set.scores);
  }
  if (rows.empty()) return page_section("Scores", "Give --analogies or --similarity to score each run.", "");
  return page_section("Scores", "Accuracy on analogies, and Spearman's correlation on similarity sets.",
                      dot_chart(report, names, rows, "Score") + score_table(report).html());
}

std::string loss_section(const StabilityReport& report) {
  std::vector<std::vector<MapPoint>> curves;
  std::vector<double> epochs;
  std::vector<double> losses;
  for (const ComparedRun& run : report.runs) {
    std::vector<MapPoint>& curve = curves.emplace_back();
    if (run.training.is_null()) continue;
    for (const Json& loss : run.training["loss"]) {
      curve.push_back({static_cast<double>(curve.size() + 1), number_or_nan(loss)});
      epochs.push_back(curve.back().x);
      losses.push_back(curve.back().y);
    }
  }
  if (losses.empty()) return page_section("Loss", "Give each run's --train-report to see its loss and settings.", "");
  Chart chart(Axis::covering(epochs, "Epoch", 1), Axis::covering(losses, "Loss"), 280);
  for (size_t run = 0; run < curves.size(); ++run) {
    chart.line(curves[run], run, 1.5);
    for (const MapPoint point : curves[run]) {
      chart.dot(point, 3, run, fmt::format("{}: {:.4f}", report.runs[run].file, point.y));
    }
  }
  return page_section("Loss", "The mean of each epoch.", chart.svg("Training loss of each run"));
}

std::string map_section(const StabilityReport& report, std::span<const MappedWord> words) {
  std::vector<double> across;
  std::vector<double> up;
  for (const MappedWord& word : words) {
    for (const MapPoint point : word.runs) {
      across.push_back(point.x);
      up.push_back(point.y);
    }
  }
  Chart chart(Axis::covering(across, "First component"), Axis::covering(up, "Second component"), 560);
  for (const MappedWord& word : words) {
    for (size_t run = word.runs.size(); run-- > 0;) {
      if (run > 0) chart.line(std::vector{word.runs[0], word.runs[run]}, run, 0.7);
      chart.dot(word.runs[run], run == 0 ? 3.5 : 2.2, run, word.word + " in " + report.runs[run].file);
    }
  }
  for (const MappedWord& word : words) chart.label(word.runs[0], word.word);
  return page_section(
      "Map of words",
      "The first two principal components of these words in the first run. The small dots are the other "
      "runs, rotated onto it. A plane shows only part of each distance. Choose words with --words.",
      chart.svg("The words in a plane"));
}

// Paths and logging have no bearing on the result. The options for text are idle when training from a pack, and would
// contradict the corpus's recipe, which says how it was really tokenized.
std::vector<std::string> settings_left_out() {
  std::vector<std::string> names = {"output",           "format",  "report",  "save_counts", "save_context",
                                    "save_classes",     "classes", "dry_run", "json",        "checkpoint",
                                    "checkpoint_every", "config",  "quiet",   "verbose",     "help"};
  Options options;
  PackSettings settings;
  options.bind_except(settings, {"min-count", "threads"});
  const Json text_options = options.values();
  for (const auto& item : text_options.items()) names.push_back(item.key());
  return names;
}

// The values of a report that a methods section needs, by name.
Json facts_of(const ComparedRun& run) {
  Json facts = {{"vectors", run.file}, {"words", run.words}, {"dimensions", run.dim}};
  if (run.training.is_null()) return facts;
  for (const char* key : {"version", "corpus", "settings", "hardware", "tokens_read", "train_seconds"}) {
    if (!run.training.contains(key)) continue;
    const Json& value = run.training[key];
    const std::string prefix = std::string_view(key) == "settings" ? "" : std::string(key) + " ";
    if (!value.is_object()) {
      facts[key] = value;
      continue;
    }
    for (const auto& item : value.items()) facts[prefix + item.key()] = item.value();
  }
  for (const std::string& name : settings_left_out()) facts.erase(name);
  return facts;
}

std::string fact_text(const Json& facts, const std::string& name) {
  if (!facts.contains(name) || facts[name].is_null()) return "";
  const Json& value = facts[name];
  if (value.is_number_float()) return fmt::format("{:g}", value.get<double>());
  return plain_text(value);
}

std::string settings_section(const StabilityReport& report) {
  std::vector<Json> facts;
  Json names = Json::object();
  for (const ComparedRun& run : report.runs) names.update(facts.emplace_back(facts_of(run)));
  ResultTable common({"setting", "in every run"});
  std::vector<std::string> differing;
  for (const auto& item : names.items()) {
    const std::string first = fact_text(facts.front(), item.key());
    if (std::ranges::any_of(facts, [&](const Json& other) { return fact_text(other, item.key()) != first; })) {
      differing.push_back(item.key());
    } else if (!first.empty()) {
      common.add({item.key(), first});
    }
  }
  ResultTable each(differing);
  for (size_t run = 0; run < facts.size() && !differing.empty(); ++run) {
    std::vector<ResultTable::Cell> row;
    for (const std::string& name : differing) row.emplace_back(fact_text(facts[run], name));
    each.add(std::move(row));
  }
  const std::string method = fmt::format(
      "Measured with shardvec {}. A word's neighbours are the {} other words nearest by cosine, among those of the "
      "first run's {} most frequent words that every run has. Its overlap is the share of them that two runs have in "
      "common, averaged over all pairs of runs.",
      version(), report.stability.neighbours,
      format_count(std::min<uint64_t>(report.among, report.runs.front().words)));
  return page_section("Method and settings", method, each.html() + common.html());
}

}  // namespace

std::string stability_page(const StabilityReport& report) {
  const auto [title, words] = notable_words(report);
  return whole_page("Stability of word vectors", stability_headline(report),
                    legend(report) + frequency_section(report) +
                        page_section(title, "Rank is by frequency in the first run.", words.html()) +
                        pair_section(report) + map_section(report, report.map) + score_section(report) +
                        loss_section(report) + settings_section(report));
}

}  // namespace shardvec
