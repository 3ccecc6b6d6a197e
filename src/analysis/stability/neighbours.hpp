// How well several runs agree on each word's nearest neighbours.
#pragma once

#include "report/chart.hpp"
#include "vectors/word_space.hpp"

namespace shardvec {

// Keeps, of each run, only the words that are in every run and are either chosen or in the first `among` rows of the
// first. So many large runs fit in memory.
class RunComparison {
 public:
  RunComparison(uint32_t among, std::vector<std::string> chosen) : among_(among), chosen_(std::move(chosen)) {}

  // The rows must have length 1. Refuses a run with another dimension or no shared word.
  void add(const WordSpace& run);

  // Both need two runs or more. This gives the "overlap" of the words up to rank `limit`, that of their "bands", and a
  // row for each of those "words" and the chosen ones. A word's overlap is the share of its neighbours that two runs
  // have in common, averaged over all pairs of runs, or over the pairs of resamples that are disjoint.
  Json measure(uint32_t neighbours, uint32_t limit, unsigned threads, const ProgressCallback& progress) const;
  // The words in the plane of their first two principal components, after each run is rotated onto the first.
  Chart map(std::span<const std::string> words, std::vector<std::string> run_names, unsigned threads,
            const ProgressCallback& progress) const;

 private:
  uint32_t among_;
  std::vector<std::string> chosen_;
  std::string first_name_;
  std::vector<uint32_t> first_rows_;
  bool are_halves_ = false;
  std::vector<Vectors> runs_;  // all with the same words
};

}  // namespace shardvec
