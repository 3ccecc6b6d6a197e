#include "analysis/stability_report.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "analysis/statistics.hpp"
#include "core/text.hpp"

namespace shardvec {
namespace {

std::vector<double> present(std::vector<double> values) {
  std::erase_if(values, [](double value) { return std::isnan(value); });
  return values;
}

ResultTable summary_table(std::string first, std::string second) {
  return ResultTable({std::move(first), std::move(second), "runs", "mean", "sd", "95% low", "95% high", "min", "max"});
}

void add_summary(ResultTable& table, const std::string& first, const std::string& second,
                 const std::vector<double>& values, double lowest) {
  const std::vector<double> known = present(values);
  const auto [mean, deviation, low, high, least, most] = summarize(known, lowest, 1);
  table.add({first, second, uint64_t{known.size()}, mean, deviation, low, high, least, most});
}

}  // namespace

std::vector<SetScores> set_scores(const StabilityReport& report) {
  std::vector<SetScores> sets;
  for (const ComparedRun& run : report.runs) {
    size_t next = 0;
    const auto add = [&](const std::string& file, const char* measure, double score) {
      if (next == sets.size()) sets.push_back({file, measure, {}});
      sets[next++].scores.push_back(score);
    };
    for (const AnalogyScores& set : run.scores.analogies) add(set.total.name, "accuracy", accuracy(set.total));
    for (const PairScore& set : run.scores.pairs) add(set.name, "spearman", set.spearman);
  }
  return sets;
}

std::string stability_headline(const StabilityReport& report) {
  const Stability& stability = report.stability;
  return fmt::format(
      "Any two of the {} runs share on average {:.1f}% of a word's {} nearest neighbours ({} words, searched among "
      "{}).",
      report.runs.size(), 100 * stability.overlap, stability.neighbours, format_count(stability.measured),
      format_count(stability.candidates));
}

ResultTable band_table(const StabilityReport& report) {
  ResultTable table({"ranks", "words", "overlap"});
  for (const StabilityBand& band : report.stability.bands) {
    table.add({fmt::format("{}-{}", band.first_rank, band.last_rank), uint64_t{band.words}, band.overlap});
  }
  return table;
}

ResultTable word_table(std::span<const WordStability> words) {
  ResultTable table({"word", "rank", "overlap"});
  for (const WordStability& word : words) table.add({word.word, uint64_t{word.rank}, word.overlap});
  return table;
}

std::pair<std::string, ResultTable> notable_words(const StabilityReport& report) {
  constexpr size_t kListed = 10;
  std::vector<WordStability> words = report.stability.words;
  if (std::ranges::any_of(words, &WordStability::is_chosen)) {
    std::erase_if(words, [](const WordStability& word) { return !word.is_chosen; });
    return {"Chosen words", word_table(words)};
  }
  std::ranges::sort(words, {}, [](const WordStability& word) { return std::pair(word.overlap, word.rank); });
  return {"Least steady words", word_table(std::span(words).first(std::min(kListed, words.size())))};
}

ResultTable pair_table(const StabilityReport& report) {
  ResultTable table = summary_table("word1", "word2");
  for (const PairCosines& pair : report.pairs) add_summary(table, pair.first, pair.second, pair.cosines, -1);
  return table;
}

ResultTable score_table(const StabilityReport& report) {
  ResultTable table = summary_table("set", "measure");
  for (const SetScores& set : set_scores(report)) {
    add_summary(table, set.file, set.measure, set.scores, set.measure == "accuracy" ? 0 : -1);
  }
  return table;
}

std::string stability_text(const StabilityReport& report) {
  std::string text = stability_headline(report) + '\n';
  const auto add = [&](std::string_view title, const ResultTable& table) {
    if (!table.empty()) text += fmt::format("\n{}:\n{}", title, table.text());
  };
  add("By frequency", band_table(report));
  const auto [title, words] = notable_words(report);
  add(title, words);
  add("Cosines of pairs", pair_table(report));
  add("Scores", score_table(report));
  return text;
}

Json json_of(const StabilityReport& report) {
  const Stability& stability = report.stability;
  Json json = {{"overlap", stability.overlap},
               {"neighbours", stability.neighbours},
               {"measured", stability.measured},
               {"candidates", stability.candidates}};
  for (const ComparedRun& run : report.runs) {
    json["runs"].push_back({{"file", run.file},
                            {"words", run.words},
                            {"dim", run.dim},
                            {"scores", json_of(run.scores)},
                            {"unknown", json_of(run.unknown)}});
  }
  for (const auto& [first_rank, last_rank, words, overlap] : stability.bands) {
    json["bands"].push_back(
        {{"first_rank", first_rank}, {"last_rank", last_rank}, {"words", words}, {"overlap", overlap}});
  }
  json["pairs"] = Json::array();
  for (const PairCosines& pair : report.pairs) {
    const std::vector<double> known = present(pair.cosines);
    const Summary summary = summarize(known, -1, 1);
    json["pairs"].push_back({{"word1", pair.first},
                             {"word2", pair.second},
                             {"runs", known.size()},
                             {"mean", summary.mean},
                             {"sd", summary.deviation},
                             {"interval", {summary.low, summary.high}},
                             {"cosines", pair.cosines}});
  }
  for (const WordStability& word : stability.words) {
    json["words"].push_back({{"word", word.word}, {"rank", word.rank}, {"overlap", word.overlap}});
  }
  return json;
}

}  // namespace shardvec
