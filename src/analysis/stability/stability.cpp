#include "analysis/stability/stability.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "analysis/stability/neighbours.hpp"
#include "analysis/stability/training.hpp"
#include "core/error.hpp"
#include "core/text.hpp"
#include "text/tables/lists.hpp"

namespace shardvec {
namespace {

constexpr size_t kMostMapped = 100;
constexpr size_t kMappedByDefault = 30;

void check_stability(const StabilitySettings& settings, size_t runs) {
  if (settings.limit > settings.among)
    fail<UsageError>("⟦limit⟧ is above ⟦among⟧, which is {}; raise that too", settings.among);
  if (const size_t reports = settings.train_report.size(); reports > 0 && reports != runs)
    fail<UsageError>("there are {} runs, but {} of ⟦train-report⟧; give one for each run", runs, reports);
}

std::vector<std::string> words_to_map(std::vector<std::string> chosen, const Json& all, const Hooks& hooks) {
  if (chosen.size() > kMostMapped) hooks.say(Level::info, "the map shows the first {} chosen words", kMostMapped);
  chosen.resize(std::min(chosen.size(), kMostMapped));
  if (!chosen.empty()) return chosen;
  for (size_t i = 0; i < all.size(); i += divide_up(all.size(), kMappedByDefault)) chosen.push_back(all[i]["word"]);
  return chosen;
}

Result::Part band_part(const Json& bands) {
  Chart chart{{"Shared, %"}};
  for (const Json& band : bands) {
    const Point end = {100 * band["overlap"].get<double>(), chart.add_row("to " + format_count(band["last_rank"]))};
    chart.lines.push_back({{{0, end.y}, end}, 0, 14});
    chart.labels.push_back({end, fmt::format("{:.1f}", end.x)});
  }
  return {"By frequency",
          "The share of nearest neighbours that two runs have in common, by frequency rank.",
          {bands, {"first_rank", "last_rank", "words", "overlap"}},
          chart};
}

// The chosen words, or else the least steady ones.
Result::Part word_part(const Json& words, std::span<const std::string> chosen, const Hooks& hooks) {
  constexpr size_t kListed = 10;
  const std::set<std::string> wanted(chosen.begin(), chosen.end());
  std::vector<Json> rows;
  std::ranges::copy_if(words, std::back_inserter(rows), [&](const Json& row) { return wanted.contains(row["word"]); });
  if (rows.size() < chosen.size())
    hooks.say(Level::warning, "chosen words left out because some run lacks them: {} of {}",
              chosen.size() - rows.size(), chosen.size());
  const bool has_chosen = !rows.empty();
  if (!has_chosen) {
    rows.resize(std::min(kListed, words.size()));
    std::ranges::partial_sort_copy(words, rows, [](const Json& left, const Json& right) {
      return std::tie(left["overlap"], left["rank"]) < std::tie(right["overlap"], right["rank"]);
    });
  }
  return {has_chosen ? "Chosen words" : "Least steady words",
          "Rank is by frequency in the first run.",
          {rows, {"word", "rank", "overlap"}}};
}

// Figures that each run gives, as rows of the result and as a chart with a dot for each run.
struct RunFigures {
  void add(Json row, std::string_view name, const char* values_key, const Figure& figure) {
    constexpr size_t kMostCharted = 30;
    const Stated stated = spread.state(figure);
    spread.put(row, "mean", figure);
    const Json details = row["mean_spread"];
    row.update(details);
    row[values_key] = figure.values;
    for (const char* key : {"mean_spread", "kind"}) row.erase(key);
    rows.push_back(std::move(row));
    if (rows.size() > kMostCharted) return;
    const double y = chart.add_row(name);
    chart.lines.push_back({{{stated.low, y}, {stated.high, y}}, 0, 2});
    for (size_t run = 0; run < figure.values.size(); ++run)
      chart.dots.push_back(
          {{figure.values[run], y}, 4, run, fmt::format("{}: {:.4f}", names[run], figure.values[run])});
  }

  Result::Part part(const std::string& title, std::string note, const char* first, const char* second) {
    chart.x.title = title;
    chart.legend = names;
    ResultColumns columns = {first, second, "runs", "mean", "sd", {"min", "range/0"}, {"max", "range/1"}};
    if (spread.kind == SpreadKind::bootstrap)
      columns.insert(columns.begin() + 5, {{"low", "interval/0"}, {"high", "interval/1"}});
    if (spread.has_intervals())
      columns = {
          first, second, {"resamples", "runs"}, {"whole", "mean"}, "sd", {"low", "interval/0"}, {"high", "interval/1"}};
    return {title, std::move(note), {rows, columns}, chart};
  }

  Spread spread;
  const std::vector<std::string>& names;
  Json rows = Json::array();
  Chart chart = {};
};

void add_run_figures(Result& result, const RunFigures& blank, std::span<const std::string> pair_words,
                     std::span<const Figure> cosines, std::span<const Json> each) {
  RunFigures pairs = blank;
  for (size_t i = 0; i + 1 < pair_words.size(); i += 2) {
    pairs.add({{"word1", pair_words[i]}, {"word2", pair_words[i + 1]}}, pair_words[i] + ", " + pair_words[i + 1],
              "cosines", cosines[i / 2]);
  }
  RunFigures scores = blank;
  for (const auto& [kind, measure] : std::span(kScoreMeasures).first(2)) {
    for (size_t set = 0; set < each[0][kind].size(); ++set) {
      const std::string file = each[0][kind][set]["file"];
      scores.add({{"set", file}, {"measure", measure}}, Path(file).filename().string(), "values",
                 score_figure(each, kind, set, measure));
    }
  }
  result.json.update({{"pairs", pairs.rows}, {"scores", scores.rows}});
  if (!pairs.rows.empty()) result.parts.push_back(pairs.part("Cosines of pairs", "", "word1", "word2"));
  if (!scores.rows.empty())
    result.parts.push_back(scores.part(
        "Scores", "Accuracy on analogies, and Spearman's correlation on similarity sets.", "set", "measure"));
  if (pairs.rows.empty() && scores.rows.empty()) result.note.clear();
}

Result overlap_result(const Runs& runs, Json found) {
  const Spread spread = runs.spread();
  found["spread"] = spread.name();
  Result result("stability", "Stability of word vectors", runs, agreement_method(found, runs.series.count), spread);
  result.json.update(found);
  result.headline =
      fmt::format("{} share on average {:.1f}% of a word's {} nearest neighbours ({} words, searched among {}).",
                  spread.has_intervals() ? "Models of two disjoint halves of the corpus"
                                         : fmt::format("Any two of the {} runs", spread.runs),
                  100 * found["overlap"].get<double>(), found["neighbours"].get<uint32_t>(),
                  format_count(found["measured"]), format_count(found["candidates"]));
  if (spread.has_intervals()) result.headline += " Two corpora of the whole's size would agree more.";
  if (spread.kind == SpreadKind::seeds)
    result.headline +=
        "\nThat is training noise alone. Samples of text agree far less, as a model with resamples shows.";
  result.main_table = result.item_table = {found["words"], {"word", "rank", "overlap"}};
  result.parts.push_back(band_part(found["bands"]));
  return result;
}

}  // namespace

Method agreement_method(const Json& found, size_t runs) {
  return {
      {fmt::format("{} shared on average {:.0f}% of a word's {} nearest neighbours, for the {} most "
                   "frequent words ({}).",
                   found.value("spread", Json()) == "resamples" ? "Models of disjoint halves of the corpus"
                                                                : fmt::format("Any two of {} runs", runs),
                   100 * found.at("overlap").get<double>(), found.at("neighbours").get<uint64_t>(),
                   format_count(found.at("measured")), cite("antoniak2018"))}};
}

Result compare_runs(const Runs& runs, const StabilitySettings& settings, bool for_page, const Hooks& hooks) {
  check_stability(settings, runs.series.count);
  const Benchmarks benchmarks(settings.scores, hooks);
  const unsigned threads = settings.runs.threads;
  std::vector<std::string> words;
  std::vector<std::string> pair_words;
  if (!settings.words.empty()) words = read_words(settings.words, settings.scores.lists.encoding, hooks);
  if (!settings.pair_list.empty())
    pair_words = read_pair_words(settings.pair_list, settings.scores.lists.encoding, hooks);
  std::vector<Json> train_reports;
  for (const std::string& path : settings.train_report) {
    if (!is_training_report(train_reports.emplace_back(parse_record(read_whole_file(path)))))
      fail("{}: is not a report; give what `train --report` wrote", path);
  }

  // As the first run spells them. Without a list, the pairs' words are the chosen ones.
  std::vector<std::string> chosen;
  std::optional<RunComparison> comparison;
  std::vector cosines(pair_words.size() / 2, Figure::within(-1, 1));
  Json each_run;
  std::vector<Json> scores;
  std::vector<std::string> names;
  const auto measure = [&](const WordSpace& run) {
    const std::optional<uint32_t> half = run.resample();
    if (half || runs.series.count > 1) comparison->add(run);
    for (size_t i = 0; i < cosines.size(); ++i) cosines[i].add(run.cosine(pair_words[2 * i], pair_words[2 * i + 1]));
    scores.push_back(benchmarks.score(run, threads, half ? Hooks{hooks.progress} : hooks));
    names.push_back(half ? fmt::format("resample {}", *half + 1) : run.name());
  };
  for (size_t index = 0; index < runs.series.count; ++index) {
    if (hooks.progress) hooks.progress({"comparing", "runs", index, runs.series.count});
    const WordSpace run = runs.series.open(index).with_unit_rows(threads);
    std::vector<std::string> looked_up = pair_words;
    if (!comparison) {
      for (const uint32_t row : run.find_distinct(words.empty() ? pair_words : words)) chosen.push_back(run.word(row));
      looked_up.insert(looked_up.begin(), words.begin(), words.end());
      comparison.emplace(settings.among, chosen);
    }
    measure(run);
    each_run.push_back({{"file", run.name()},
                        {"words", run.words().size()},
                        {"dim", run.matrix().dim()},
                        {"scores", scores.back()},
                        {"unknown", json_of(run.report_unknown(looked_up, hooks))}});
    if (runs.series.count > 1) continue;
    if (run.provenance().resamples == 0)
      fail<UsageError>(
          "stability compares runs; give two vector files or more, or a model that was trained with ⟦resamples⟧");
    run.for_each_resample(threads, hooks.progress, measure);
  }

  const RunComparison& all = comparison.value();
  Result result =
      overlap_result(runs, all.measure(settings.top, settings.limit.value_or(settings.among), threads, hooks.progress));
  result.json["runs"] = std::move(each_run);
  result.parts.push_back(word_part(result.json["words"], chosen, hooks));
  add_run_figures(result, {runs.spread(), names}, pair_words, cosines, scores);
  if (runs.series.count == 1) names.erase(names.begin());
  if (!for_page) return result;
  result.parts.push_back(
      {"Map of words",
       "The first two principal components of these words in the first run. The small dots are the other "
       "runs, rotated onto it. A plane shows only part of each distance.",
       {},
       all.map(words_to_map(chosen, result.json["words"], hooks), names, threads, hooks.progress)});
  while (train_reports.size() < runs.names.size()) train_reports.push_back(result.sources[train_reports.size()].run());
  describe_runs_training(result, train_reports);
  return result;
}

}  // namespace shardvec
