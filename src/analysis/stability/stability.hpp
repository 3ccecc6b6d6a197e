// The whole comparison of several runs: their neighbours, the cosines of chosen pairs, and their scores.
#pragma once

#include "analysis/eval/benchmarks.hpp"
#include "analysis/items/items.hpp"

namespace shardvec {

struct StabilitySettings {
  SHARDVEC_SETTING(uint32_t, top, 10, "Neighbours to compare for each word", short_name('k').range(1, 10000));
  SHARDVEC_SETTING(uint32_t, among, 20000, "Take neighbours from the N most frequent words", range(2));
  SHARDVEC_SETTING(std::optional<uint32_t>, limit, std::nullopt, "Measure the N most frequent words",
                   range(1).default_is("as ⟦among⟧"));
  SHARDVEC_SETTING(std::string, words, "", "List and map these words, one a line, however rare");
  SHARDVEC_SETTING(std::string, pair_list, "", "Give the mean cosine and the spread of these pairs");
  SHARDVEC_SETTING(std::vector<std::string>, train_report, {},
                   "The report of a run's training; once for each run, in order", default_is("the runs' own records"));
  RunsSettings runs;
  SHARDVEC_DECLARE(options.bind(runs, {"spread", "threads"}));

  SHARDVEC_SECTION("Scores for each run");
  SHARDVEC_GROUP(BenchmarkSettings, scores);
  // Here --pairs is the list, so the similarity sets go by another name.
  SHARDVEC_DECLARE(options.at("pairs").named("similarity"), options.at("pair-list").named("pairs"));
};

// From its JSON, which in release 1.1 had no sentence.
Method agreement_method(const Json& found, size_t runs);
// Holds one whole run at a time.
Result compare_runs(const Runs& runs, const StabilitySettings& settings, bool for_page, const Hooks& hooks);

}  // namespace shardvec
