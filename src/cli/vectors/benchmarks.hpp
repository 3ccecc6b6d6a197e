// The evaluation sets that a command was given, and their scores as `eval --json` prints them.
#pragma once

#include "cli/vectors/inputs.hpp"
#include "settings/options.hpp"

namespace shardvec::cli {

class Benchmarks {
 public:
  // The similarity sets go under `pairs_option`.
  void declare(Options& options, std::string pairs_option);
  std::vector<std::string> paths() const;
  // Call before the vectors are read, so that a bad set is found at once.
  void read();
  // No score depends on a later row.
  uint32_t rows_needed() const;
  // {"analogies": [...], "pairs": [...]}. The rows must have length 1.
  Json score(const Vectors& vectors, unsigned threads) const;

 private:
  std::vector<std::string> analogy_paths_;
  std::vector<std::string> pair_paths_;
  uint32_t restrict_ = 300000;
  std::optional<uint32_t> restrict_pairs_;
  bool case_sensitive_ = false;
  std::vector<AnalogySet> analogy_sets_;
  std::vector<PairSet> pair_sets_;
};

}  // namespace shardvec::cli
