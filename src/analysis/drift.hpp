// How words change from period to period, set against how they differ between runs of one period.
#pragma once

#include "analysis/finding.hpp"
#include "analysis/items.hpp"
#include "analysis/stability.hpp"

namespace shardvec {

struct DriftSettings {
  SHARDVEC_SETTING(std::string, words, "", "Follow these words or phrases, one a line",
                   default_is("those that changed most"));
  SHARDVEC_SETTING(uint32_t, top, 20, "List the N words that changed most", short_name('k').range(1));
  SHARDVEC_SETTING(uint32_t, among, 20000, "Align on and test the words that are in every run's N most frequent",
                   range(2));
  SHARDVEC_SETTING(double, level, 0.05, "Flag a word whose p is below this", range(0, 1));
  SHARDVEC_SETTING(uint32_t, neighbours, 5, "Neighbours to list for a followed word in each period", range(1, 1000));
  SHARDVEC_GROUP(RunsSettings, runs);

  std::vector<std::string> paths() const { return {words}; }
};

struct Period {
  std::string name;
  Runs runs;
};

std::vector<std::string> run_names(std::span<const Period> periods);

// Distances are 1 - cosine, once aligned.
struct WordChange {
  std::string word;
  uint32_t rank;  // its worst in any run, from 1
  size_t from;    // the two periods that are furthest apart
  size_t to;
  Figure change;  // between those
  double noise;   // between runs of one period; NaN if no period has two
  double z = 0;   // against words of like rank
  double p = 1;
};

struct WordPath {
  struct NearbyWord {
    std::string word;
    uint64_t runs;  // that list it
    double cosine;  // the mean in those
  };

  struct Step {
    Figure distance;  // from the first period that has the word
    MapPoint place;   // NaN if this period lacks it
    std::vector<NearbyWord> neighbours;
  };

  std::string word;
  std::optional<size_t> change;  // its place among the tested words
  std::vector<Step> steps;
};

struct Drift {
  std::vector<WordChange> words;  // by falling z
  std::vector<WordPath> paths;
  SpreadKind kind;  // within the periods
};

// Holds `among` rows of every run. A file in the settings takes the place of `words`.
Drift measure_drift(std::span<const Period> periods, const DriftSettings& settings, std::vector<std::string> words,
                    const Hooks& hooks);

Finding drift_finding(const Drift& drift, std::span<const Period> periods, const DriftSettings& settings);

}  // namespace shardvec
