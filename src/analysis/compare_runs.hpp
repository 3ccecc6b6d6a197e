// The whole comparison of several runs: their neighbours, the cosines of chosen pairs, and their scores.
#pragma once

#include "analysis/stability_report.hpp"

namespace shardvec {

struct StabilitySettings {
  SHARDVEC_SETTING(uint32_t, top, 10, "Neighbours to compare for each word", short_name('k').range(1, 10000));
  SHARDVEC_SETTING(uint32_t, among, 20000, "Take neighbours from the N most frequent words", range(2));
  SHARDVEC_SETTING(std::optional<uint32_t>, limit, std::nullopt, "Measure the N most frequent words",
                   range(1).default_is("as --among"));
  SHARDVEC_SETTING(std::string, words, "", "List and map these words, one a line, however rare");
  SHARDVEC_SETTING(std::string, pair_list, "", "Give the mean cosine and the spread of these pairs");
  SHARDVEC_SETTING(std::vector<std::string>, train_report, {}, "A run's `train --report`; once for each run, in order",
                   default_is("NAME.json beside NAME.bin"));
  SHARDVEC_THREADS();

  SHARDVEC_SECTION("Scores for each run");
  SHARDVEC_GROUP(BenchmarkSettings, scores);
  // Here --pairs is the list, so the similarity sets go by another name.
  SHARDVEC_DECLARE(options.at("pairs").named("similarity"), options.at("pair-list").named("pairs"));

  // Throws a UsageError for settings that cannot go together, or with so many runs.
  void validate(size_t runs) const;
  // The files that it names.
  std::vector<std::string> paths() const;
};

// What a caller has in memory. A file in the settings takes the place of each.
struct StabilityExtras {
  std::vector<std::string> words = {};
  std::vector<std::string> pair_words = {};  // two for each pair
  std::vector<Json> train_reports = {};      // in the runs' order; null for a run without one
  bool wants_page = false;                   // the report then has what stability_page needs
};

// Holds one whole run at a time.
StabilityReport compare_runs(const RunSeries& runs, const StabilitySettings& settings, StabilityExtras extras,
                             const Hooks& hooks);

}  // namespace shardvec
