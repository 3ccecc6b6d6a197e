#include "analysis/compare_runs.hpp"

#include <algorithm>

#include "analysis/runs.hpp"
#include "core/error.hpp"
#include "core/file.hpp"
#include "text/tables/lists.hpp"
#include "text/tables/word_sets.hpp"

namespace shardvec {
namespace {

constexpr size_t kMostMapped = 100;
constexpr size_t kMappedByDefault = 30;

Json parse_train_report(const Path& path) {
  const Json report = parse_json(read_whole_file(path));
  const bool sound = report.is_object() && report.contains("loss") && report["loss"].is_array();
  return sound ? report : Json();
}

Json report_beside(const Path& vectors) {
  const Path path = report_path_beside(vectors);
  return path.empty() ? Json() : parse_train_report(path);
}

void read_named_files(const StabilitySettings& settings, StabilityExtras& extras, const Hooks& hooks) {
  if (!settings.words.empty()) extras.words = read_words(settings.words, settings.scores.lists.encoding, hooks);
  if (!settings.pair_list.empty())
    extras.pair_words = read_pair_words(settings.pair_list, settings.scores.lists.encoding, hooks);
  if (!settings.train_report.empty()) extras.train_reports.clear();
  for (const std::string& path : settings.train_report) {
    if (extras.train_reports.emplace_back(parse_train_report(path)).is_null()) {
      fail("{}: is not a report; give what `train --report` wrote", path);
    }
  }
}

std::vector<std::string> words_to_map(std::vector<std::string> chosen, const Stability& stability, const Hooks& hooks) {
  if (chosen.size() > kMostMapped) hooks.say(Level::info, "the map shows the first {} chosen words", kMostMapped);
  chosen.resize(std::min(chosen.size(), kMostMapped));
  if (!chosen.empty()) return chosen;
  const std::vector<WordStability>& all = stability.words;
  for (size_t i = 0; i < all.size(); i += divide_up(all.size(), kMappedByDefault)) chosen.push_back(all[i].word);
  return chosen;
}

}  // namespace

void StabilitySettings::validate(size_t runs) const {
  if (runs < 2) fail<UsageError>("stability compares runs; give two vector files or more");
  if (limit > among) fail<UsageError>("--limit is above --among, which is {}; raise that too", among);
  if (!train_report.empty() && train_report.size() != runs) {
    fail<UsageError>("there are {} runs, but {} of --train-report; give one for each run", runs, train_report.size());
  }
}

std::vector<std::string> StabilitySettings::paths() const {
  std::vector<std::string> all = scores.paths();
  all.insert(all.end(), train_report.begin(), train_report.end());
  all.insert(all.end(), {words, pair_list});
  return all;
}

StabilityReport compare_runs(const RunSeries& runs, const StabilitySettings& settings, StabilityExtras extras,
                             const Hooks& hooks) {
  settings.validate(runs.count);
  const Benchmarks benchmarks(settings.scores, hooks);
  read_named_files(settings, extras, hooks);
  StabilityReport report;
  report.among = settings.among;
  for (size_t i = 0; i + 1 < extras.pair_words.size(); i += 2) {
    report.pairs.push_back({extras.pair_words[i], extras.pair_words[i + 1], {}});
  }

  // As the first run spells them. Without a list, the pairs' words are the chosen ones.
  std::vector<std::string> chosen;
  std::optional<RunComparison> comparison;
  for (size_t index = 0; index < runs.count; ++index) {
    if (hooks.progress) hooks.progress({"comparing", "runs", index, runs.count});
    const WordSpace run = runs.open(index).with_unit_rows(settings.threads);
    std::vector<std::string> looked_up = extras.pair_words;
    if (!comparison) {
      for (const uint32_t row : run.find_distinct(extras.words.empty() ? looked_up : extras.words)) {
        chosen.push_back(run.word(row));
      }
      looked_up.insert(looked_up.begin(), extras.words.begin(), extras.words.end());
      comparison.emplace(settings.among, chosen);
    }
    comparison->add(run);
    for (PairCosines& pair : report.pairs) pair.cosines.push_back(run.cosine(pair.first, pair.second));
    Json training = index < extras.train_reports.size() ? extras.train_reports[index] : Json();
    if (extras.wants_page && extras.train_reports.empty()) training = report_beside(run.name());
    report.runs.push_back({run.name(), run.words().size(), run.matrix().dim(),
                           benchmarks.score(run, settings.threads, hooks), run.report_unknown(looked_up, hooks),
                           std::move(training)});
  }

  const RunComparison& all = comparison.value();
  report.stability =
      all.measure(settings.top, settings.limit.value_or(settings.among), settings.threads, hooks.progress);
  const size_t kept = std::ranges::count(report.stability.words, true, &WordStability::is_chosen);
  if (kept < chosen.size()) {
    hooks.say(Level::warning, "chosen words left out because some run lacks them: {} of {}", chosen.size() - kept,
              chosen.size());
  }
  if (extras.wants_page) report.map = all.map(words_to_map(chosen, report.stability, hooks), settings.threads);
  return report;
}

}  // namespace shardvec
