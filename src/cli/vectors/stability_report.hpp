// What `stability` found, and its three forms: text, JSON and a page.
#pragma once

#include "analysis/stability.hpp"
#include "cli/vectors/table.hpp"
#include "core/json.hpp"

namespace shardvec::cli {

struct ComparedRun {
  std::string file;
  uint64_t words = 0;
  uint64_t dim = 0;
  Json scores;    // as Benchmarks::score gives them
  Json unknown;   // as WordFinder::report_unknown gives them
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
};

struct SetScores {
  std::string file;
  std::string measure;
  std::vector<double> scores;  // one for each run
};

std::vector<SetScores> set_scores(const StabilityReport& report);

// One sentence on the overall overlap, with the method.
std::string stability_headline(const StabilityReport& report);
Table band_table(const StabilityReport& report);
Table word_table(std::span<const WordStability> words);
// The chosen words, or else the least steady ones, with a title that says which.
std::pair<std::string, Table> notable_words(const StabilityReport& report);
Table pair_table(const StabilityReport& report);
Table score_table(const StabilityReport& report);

std::string stability_text(const StabilityReport& report);
Json stability_json(const StabilityReport& report);
std::string stability_page(const StabilityReport& report, std::span<const MappedWord> map);

}  // namespace shardvec::cli
