// Evaluation sets, and the scores of vectors on them.
#pragma once

#include "analysis/evaluate.hpp"
#include "analysis/result_table.hpp"
#include "settings/options.hpp"
#include "text/text_files.hpp"

namespace shardvec {

struct BenchmarkSettings {
  SHARDVEC_SETTING(std::vector<std::string>, analogies, {},
                   "Score on these analogy questions, four words a line, or on BATS's folder or zip");
  SHARDVEC_SETTING(std::vector<std::string>, pairs, {}, "Score on this similarity set, two words and a score a line");
  SHARDVEC_SETTING(std::vector<std::string>, score_column, {},
                   "The scores' column, by heading or number; once for all the sets, or once for each",
                   takes("COLUMN").default_is("the only column of numbers, or the mean"));
  SHARDVEC_SETTING(uint32_t, restrict, 300000, "Score with the N most frequent words only", range(1));
  SHARDVEC_SETTING(std::optional<uint32_t>, restrict_pairs, std::nullopt, "Another limit for the similarity sets",
                   range(1).default_is("as --restrict"));
  SHARDVEC_SETTING(bool, case_sensitive, false, "Match the sets' words exactly, not in upper case");
  SHARDVEC_GROUP(ListEncoding, lists);

  std::vector<std::string> paths() const;
};

struct Scores {
  std::vector<AnalogyScores> analogies;
  std::vector<PairScore> pairs;
  // With subwords, one more: the scores once the sets' unknown words are composed.
  std::vector<Scores> with_composed = {};

  bool any_attempted() const;
};

class Benchmarks {
 public:
  // Reads the sets. Construct it before the vectors are read, so that a bad set is found at once.
  Benchmarks(BenchmarkSettings settings, const Hooks& hooks);
  void add(AnalogySet set) { analogy_sets_.push_back(std::move(set)); }
  void add(PairSet set) { pair_sets_.push_back(std::move(set)); }

  // No score depends on a later row.
  uint32_t rows_needed() const;
  // The rows must have length 1. Warns of a set that has no item with known words.
  Scores score(const WordSpace& space, unsigned threads, const Hooks& hooks) const;

 private:
  Scores score_known(const WordSpace& space, const BenchmarkSettings& limits, unsigned threads,
                     const Hooks& hooks) const;
  WordSpace with_composed_words(const WordSpace& space) const;

  BenchmarkSettings settings_;
  std::vector<AnalogySet> analogy_sets_;
  std::vector<PairSet> pair_sets_;
};

// NaN if nothing was attempted.
double accuracy(const AnalogyScore& score);

enum class SectionRows { none, indented, named_in_full };

Json json_of(const Scores& scores);
ResultTable table_of(const Scores& scores, SectionRows sections);

}  // namespace shardvec
