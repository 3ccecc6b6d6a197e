// How good vectors are, and how they compare with others. Each `json` is what the command of that job prints.
#pragma once

#include "shardvec/vectors.hpp"

namespace shardvec::api {

// Those of a folder or a sweep, or the one in a file.
std::vector<WordVectors> read_runs(const std::filesystem::path& path, const Monitor& monitor = {});

// The forms in which the command of that name gives its result.
struct Forms {
  std::string text;
  std::string json;
  std::string csv;
  std::string html;
  std::string item_csv;  // what --per-item or --per-word writes
  // Both are JSON objects, for a caller's own frames and plots. docs/library.md has their layout.
  std::string tables = "{}";
  std::string charts = "{}";
};

struct SetScore {
  std::string file;
  double score;  // accuracy on analogies, or Spearman's correlation on pairs; NaN if nothing was attempted
  std::uint64_t attempted;
  std::uint64_t total;
};

struct Scores {
  std::vector<SetScore> analogies;
  std::vector<SetScore> pairs;
  std::string json;
  Forms forms = {};
};

// The settings `analogies` and `pairs` name the sets.
Scores score(const WordVectors& vectors, const Settings& settings, const Monitor& monitor = {});

// As the commands of these names, so a model with resamples gives intervals. An analogy is three words in a row.
Forms cosines(const WordVectors& vectors, const std::vector<std::pair<std::string, std::string>>& pairs,
              const Monitor& monitor = {});
Forms similar(const WordVectors& vectors, std::span<const std::string> words, const Settings& settings = {},
              const Monitor& monitor = {});
Forms analogy(const WordVectors& vectors, std::span<const std::string> words, const Settings& settings = {},
              const Monitor& monitor = {});

// Agreement between disjoint parts of the corpus, and scores, against their size.
Forms curve(const std::filesystem::path& corpus, const Settings& settings = {}, const Monitor& monitor = {});

struct Alignment {
  WordVectors vectors;  // all of `other`, rotated
  double mean_cosine;
  std::vector<Neighbour> moved;  // furthest first, with the cosine of each word's two vectors
  std::string json;
  Forms forms = {};
};

Alignment align(const WordVectors& base, const WordVectors& other, const Settings& settings = {},
                const Monitor& monitor = {});
// Of the words that every run has, once aligned.
WordVectors average(std::span<const WordVectors> runs, const Monitor& monitor = {});

struct Stability {
  double overlap;  // the share of a word's nearest neighbours that two runs have in common
  std::vector<std::pair<std::string, double>> words;
  std::string json;
  std::string html;
  Forms forms = {};
};

Stability stability(std::span<const WordVectors> runs, const Settings& settings = {}, const Monitor& monitor = {});

}  // namespace shardvec::api
