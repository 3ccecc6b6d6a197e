// From vectors to a finding: items, prediction, association, axes and change, over one run or several.
// A setting that names a file, as the command's option does, takes the place of the argument that holds the same.
#pragma once

#include "shardvec/analysis.hpp"

namespace shardvec::api {

// A mean over runs, or the whole corpus's figure for a model with resamples. What is undefined, such as the spread of
// one run or the place of an unknown item, is NaN.
struct Estimate {
  double mean;
  double sd;
  double low;  // of resamples' 95% interval, or of bootstrap runs' rough band
  double high;
  std::vector<double> runs;
};

struct EmbeddedItem {
  std::string item;
  std::string source;                  // "word", "words+contexts", "none" and so on
  std::optional<std::uint64_t> count;  // in the corpus, if that is known
  std::vector<float> vector;           // of length 1; empty if it has none
};

struct Embedding {
  std::vector<EmbeddedItem> items;
  Forms forms;
};

Embedding embed(const WordVectors& vectors, std::span<const std::string> items, const Settings& settings = {},
                const Monitor& monitor = {});
// Aligns and averages the runs first.
Embedding embed(std::span<const WordVectors> runs, std::span<const std::string> items, const Settings& settings = {},
                const Monitor& monitor = {});

struct RatedItems {
  std::vector<std::string> items = {};
  // Each name has a rating for each item, or NaN.
  std::vector<std::pair<std::string, std::vector<double>>> targets = {};
};

struct PredictedTarget {
  std::string name;
  Estimate r;
  std::size_t items;
  std::size_t missing;
  std::vector<Estimate> predictions;  // for the new items
};

struct Predictions {
  std::vector<PredictedTarget> targets;
  Forms forms;
};

Predictions predict(std::span<const WordVectors> runs, const RatedItems& ratings,
                    std::span<const std::string> new_items = {}, const Settings& settings = {},
                    const Monitor& monitor = {});

struct NamedItems {
  std::string name;
  std::vector<std::string> items;
};

struct AssociationTest {
  Estimate effect_size;  // NaN with one set of targets
  Estimate p;
  std::vector<std::pair<std::string, Estimate>> items;  // each target's own effect size
  Forms forms;
};

// One or two sets of targets, and two of attributes.
AssociationTest associate(std::span<const WordVectors> runs, const std::vector<NamedItems>& targets,
                          const std::vector<NamedItems>& attributes, const Settings& settings = {},
                          const Monitor& monitor = {});

struct AxisPlaces {
  std::vector<std::pair<std::string, Estimate>> items;
  Forms forms;
};

// The first of each pair is the positive pole.
AxisPlaces axis(std::span<const WordVectors> runs, const std::vector<std::pair<std::string, std::string>>& poles,
                std::span<const std::string> items, const Settings& settings = {}, const Monitor& monitor = {});

struct PeriodRuns {
  std::string name;
  std::vector<WordVectors> runs;
};

struct ChangedWord {
  std::string word;
  Estimate change;
  double noise;
  double z;
};

struct Changes {
  std::vector<ChangedWord> words;  // every ranked word, the most changed first
  Forms forms;
};

Changes drift(const std::vector<PeriodRuns>& periods, std::span<const std::string> words = {},
              const Settings& settings = {}, const Monitor& monitor = {});

struct MethodsText {
  std::string paragraph;
  std::string bibtex;
};

// Each record is JSON: a run's report(), or the `json` of a finding or of `stability`.
MethodsText methods(const std::vector<std::string>& records, const Monitor& monitor = {});

}  // namespace shardvec::api
