#include "analysis/drift/drift.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "analysis/drift/changes.hpp"
#include "core/error.hpp"
#include "core/text.hpp"
#include "text/tables/lists.hpp"

namespace shardvec {
namespace {

// As many as there are colours.
constexpr size_t kMostPathsCharted = 7;
constexpr std::array<std::string_view, 7> kMayDiffer = {"seed",       "resamples", "deterministic", "logical_workers",
                                                        "keep_words", "init",      "continue_from"};

ResultTable path_table(Json paths, const Spread& spread) {
  for (Json& path : paths) {
    for (Json& step : path["periods"]) {
      std::vector<std::string> words;
      for (const Json& neighbour : step["neighbours"]) words.push_back(neighbour["word"]);
      step["neighbours"] = fmt::format("{}", fmt::join(words, ", "));
    }
  }
  return {paths, spread.columns({{"word", "../word"}, "period"}, "distance", {"neighbours"}), "periods"};
}

void describe_paths(Result& result, const Json& paths, const std::vector<std::string>& periods, const Spread& spread) {
  Chart distances{{"Period", periods}, {"Distance from the first period"}, 360};
  Chart map = Chart::plane();
  const size_t charted = std::min(kMostPathsCharted, paths.size());
  for (size_t path = 0; path < charted; ++path) {
    const std::string word = distances.legend.emplace_back(plain_text(paths[path]["word"]));
    // Side by side, so that the bars do not hide each other.
    const double shift = 0.02 * (static_cast<double>(path) - static_cast<double>(charted - 1) / 2);
    std::vector<Point> means;
    std::vector<Point> places;
    for (size_t period = 0; period < periods.size(); ++period) {
      const Json& step = paths[path]["periods"][period];
      const Stated distance = figure_in(step, "distance");
      const double x = static_cast<double>(period) + shift;
      means.push_back({x, distance.centre});
      distances.lines.push_back({{{x, distance.from()}, {x, distance.to()}}, path, 1});
      distances.dots.push_back({means.back(), 3, path, fmt::format("{}: {:.4f}", word, distance.centre)});
      const bool is_last = period + 1 == periods.size();
      places.push_back({number_or_nan(step["x"]), number_or_nan(step["y"])});
      map.dots.push_back({places.back(), is_last ? 4.5 : 2.5, path, word + ' ' + periods[period]});
      if (period == 0 || is_last) map.labels.push_back({places.back(), map.dots.back().tooltip});
    }
    distances.lines.push_back({means, path, 1.5});
    map.lines.push_back({places, path, 1.5});
  }
  result.parts.push_back(
      {"Paths",
       fmt::format("In the first period, the distance is that between its own runs. The charts show up to {} words.",
                   kMostPathsCharted),
       path_table(paths, spread), distances});
  result.parts.push_back(
      {"Map of paths", "The first two principal components. A plane shows only part of each distance.", {}, map});
}

Method drift_method(std::span<const std::string> periods, size_t words, const Spread& spread) {
  const std::string by_noise =
      fmt::format(", divided by its distance between runs of one period (up to {})", spread.runs_in_words());
  return {{fmt::format("The vectors of {} periods ({}) were aligned by orthogonal Procrustes ({}) on the {} frequent "
                       "words that they share.",
                       periods.size(), fmt::join(periods, ", "), cite("hamilton2016"), format_count(words)),
           fmt::format("A word's change was its largest cosine distance between two periods{}.",
                       spread.runs > 1 ? by_noise : ""),
           "Words were ranked by its logarithm, standardised against the words nearest in frequency, and not tested."}};
}

// Other settings move words too. What a preset chose by each corpus's size is one setting.
void require_like_settings(const Runs& runs) {
  const Provenance* first = nullptr;
  for (const Provenance& run : *runs.provenances) {
    if (!is_training_report(run.run())) continue;
    if (first == nullptr) first = &run;
    const std::array reports = {first->run(), run.run()};
    const std::array settings = {learning_settings(reports[0]), learning_settings(reports[1])};
    for (const auto& [key, value] : settings[0].items()) {
      const auto is_by_size = [&, &name = key](const Json& report) {
        return std::ranges::count(report.value("by_size", Json::array()), Json(name)) > 0;
      };
      if (value == settings[1][key] || std::ranges::count(kMayDiffer, key) > 0 ||
          std::ranges::all_of(reports, is_by_size))
        continue;
      fail(
          "{} was trained with {} {}, and {} with {}, which would pass for change; train them alike, or give "
          "⟦unlike-settings⟧",
          first->name, key, plain_text(value), run.name, plain_text(settings[1][key]));
    }
  }
}

}  // namespace

Drift measure_drift(std::span<const Period> periods, const DriftSettings& settings, std::vector<std::string> words,
                    const Hooks& hooks) {
  if (periods.size() < 2) fail<UsageError>("drift compares periods; give two or more, each with its own name");
  if (!settings.words.empty()) words = read_words(settings.words, settings.runs.lists.encoding, hooks);
  Spread spread{all_runs(periods).kind};
  std::vector<std::string> names;
  for (const Period& period : periods) {
    names.push_back(period.name);
    spread.runs = std::max(spread.runs, period.runs.series.count);
  }
  auto [tested, paths] = measure_changes(periods, settings, std::move(words), spread, hooks);
  const Runs runs = all_runs(periods);
  if (!settings.unlike_settings) require_like_settings(runs);

  Result result("drift", "Change over time", runs, drift_method(names, tested.size(), spread), spread);
  for (const Period& period : periods)
    result.json["periods"].push_back({{"name", period.name}, {"runs", period.runs.names}});
  const Json top(tested.begin(), tested.begin() + std::min<ptrdiff_t>(settings.top, std::ssize(tested)));
  result.json.update({{"tested", tested.size()}, {"words", top}, {"paths", paths}});
  result.headline = fmt::format(
      "{} words are ranked by how far their change exceeds what is usual for their frequency. This is no test: two "
      "samples of one period would give a ranking too.",
      format_count(tested.size()));
  describe_paths(result, paths, names, spread);

  const ResultColumns columns = spread.columns({"word", "rank", "from", "to", "z", "noise"}, "change");
  const std::string note =
      "Change is 1 - cosine between the two periods, and noise the same between runs of one period. z sets their ratio "
      "against that of words of like frequency.";
  Json followed;
  for (const Json& path : paths) {
    if (!path["test"].is_null()) followed.push_back(path["test"]);
  }
  if (!settings.words.empty()) result.parts.push_back({"Followed words", note, {followed, columns}});
  result.main_table = {top, columns};
  result.item_table = {tested, columns};
  result.parts.push_back({"Words that changed most", note, result.main_table});
  return {std::move(tested), std::move(result)};
}

}  // namespace shardvec
