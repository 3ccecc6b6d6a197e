// What `stability` found, and its three forms: text, JSON and a page.
#pragma once

#include "analysis/benchmarks.hpp"
#include "analysis/result_table.hpp"
#include "analysis/stability.hpp"
#include "core/json.hpp"

namespace shardvec {

struct ComparedRun {
  std::string file;
  uint64_t words = 0;
  uint64_t dim = 0;
  Scores scores;
  std::vector<MissingWord> unknown;
  Json training;  // the run's report, or null
};

struct PairCosines {
  std::string first;
  std::string second;
  std::vector<double> cosines;  // one for each run; NaN where it lacks a word
};

struct StabilityReport {
  std::vector<ComparedRun> runs;
  uint32_t among = 0;
  Stability stability;
  std::vector<PairCosines> pairs;
  std::vector<MappedWord> map;  // only if a page was wanted
};

struct SetScores {
  std::string file;
  std::string measure;
  std::vector<double> scores;  // one for each run
};

std::vector<SetScores> set_scores(const StabilityReport& report);

// One sentence on the overall overlap, with the method.
std::string stability_headline(const StabilityReport& report);
ResultTable band_table(const StabilityReport& report);
ResultTable word_table(std::span<const WordStability> words);
// The chosen words, or else the least steady ones, with a title that says which.
std::pair<std::string, ResultTable> notable_words(const StabilityReport& report);
ResultTable pair_table(const StabilityReport& report);
ResultTable score_table(const StabilityReport& report);

std::string stability_text(const StabilityReport& report);
Json json_of(const StabilityReport& report);
std::string stability_page(const StabilityReport& report);

}  // namespace shardvec
