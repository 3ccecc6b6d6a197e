// How well several runs agree on each word's nearest neighbours.
#pragma once

#include "analysis/algebra.hpp"
#include "vectors/word_space.hpp"

namespace shardvec {

struct WordStability {
  std::string word;
  uint32_t rank;   // its row in the first run, from 1
  double overlap;  // the share of its neighbours that two runs have in common, averaged over all pairs of runs
  bool is_chosen;
};

struct StabilityBand {
  uint32_t first_rank;
  uint32_t last_rank;
  uint32_t words;
  double overlap;
};

struct Stability {
  uint32_t candidates = 0;  // the words that neighbours were drawn from
  uint32_t neighbours = 0;  // fewer than asked if the candidates are too few
  uint32_t measured = 0;    // the words behind `overlap` and `bands`
  double overlap = 0;
  std::vector<StabilityBand> bands;
  std::vector<WordStability> words;  // the measured words and the chosen ones, by rank
};

struct MapPoint {
  double x;
  double y;
};

// The principal axes of the rows, as columns.
SquareMatrix principal_axes(Matrix rows, unsigned threads);

struct MappedWord {
  std::string word;
  std::vector<MapPoint> runs;
};

// Keeps, of each run, only the words that are in every run and are either chosen or in the first `among` rows of the
// first. So many large runs fit in memory.
class RunComparison {
 public:
  RunComparison(uint32_t among, std::vector<std::string> chosen) : among_(among), chosen_(std::move(chosen)) {}

  // The rows must have length 1. Refuses a run with another dimension or no shared word.
  void add(const WordSpace& run);

  // Both need two runs or more. Measures the words up to rank `limit`.
  Stability measure(uint32_t neighbours, uint32_t limit, unsigned threads, const ProgressCallback& progress) const;
  // The words in the plane of their first two principal components, after each run is rotated onto the first.
  std::vector<MappedWord> map(std::span<const std::string> words, unsigned threads) const;

 private:
  uint32_t among_;
  std::vector<std::string> chosen_;
  std::string first_name_;
  std::vector<uint32_t> first_rows_;
  std::vector<Vectors> runs_;  // all with the same words
};

}  // namespace shardvec
