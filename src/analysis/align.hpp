// Brings spaces with different vocabularies together, by orthogonal Procrustes on the words they share.
#pragma once

#include "analysis/method.hpp"
#include "analysis/result_table.hpp"
#include "settings/options.hpp"
#include "vectors/word_space.hpp"

namespace shardvec {

// The same words' rows on each side, in the base's order.
struct SharedRows {
  std::vector<uint32_t> base;
  std::vector<uint32_t> other;
};

// Refuses spaces with different dimensions or no word in common.
SharedRows shared_rows(const WordSpace& base, const WordSpace& other);

struct AlignSettings {
  SHARDVEC_SETTING(std::optional<uint32_t>, anchors, std::nullopt, "Fit on the N most frequent shared words",
                   range(1).default_is("all"));
  SHARDVEC_SETTING(uint32_t, top, 20, "List the N words that moved most", short_name('k'));
  SHARDVEC_SETTING(uint32_t, among, 20000, "List only from the N most frequent shared words", range(1));
  SHARDVEC_THREADS();
};

struct WordShift {
  std::string word;
  double cosine;       // between its two vectors, once aligned
  uint64_t base_rank;  // from 1
  uint64_t other_rank;
};

struct Alignment {
  Vectors vectors;  // every row of the other space, rotated, with its length kept
  uint64_t shared_words = 0;
  uint64_t anchors = 0;
  double mean_cosine = 0;
  std::vector<WordShift> moved;  // furthest first
};

Alignment align(const WordSpace& base, WordSpace other, const AlignSettings& settings, const Hooks& hooks);
Json json_of(const Alignment& alignment);
ResultTable table_of(const Alignment& alignment);
Method alignment_method(const Alignment& alignment);

struct RunAverage {
  struct Run {
    std::string name;
    uint32_t words;
  };

  Vectors vectors;  // the words that every run has, with rows of length 1
  std::vector<Run> runs;
};

RunAverage average_runs(const RunSeries& runs, unsigned threads, const Hooks& hooks);
Json json_of(const RunAverage& average);
Method average_method(size_t runs);

}  // namespace shardvec
