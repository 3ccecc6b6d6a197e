// Evaluation sets, and the scores of vectors on them.
#pragma once

#include "report/result.hpp"
#include "settings/options.hpp"
#include "text/tables/word_sets.hpp"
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
                   range(1).default_is("as ⟦restrict⟧"));
  SHARDVEC_SETTING(bool, case_sensitive, false, "Match the sets' words exactly, not in upper case");
  SHARDVEC_GROUP(ListEncoding, lists);

  std::vector<std::string> paths() const;
  // Throws a UsageError if no set is named.
  void require_sets() const;
};

// The kinds of set, and their measures; the first two are the main ones.
inline constexpr std::array<std::pair<const char*, const char*>, 3> kScoreMeasures = {
    {{"analogies", "accuracy"}, {"pairs", "spearman"}, {"pairs", "pearson"}}};
// From what Benchmarks::score gave in each run.
Figure score_figure(std::span<const Json> scores, const std::string& kind, size_t set, const std::string& measure);

class Benchmarks {
 public:
  // Reads the sets. Construct it before the vectors are read, so that a bad set is found at once.
  Benchmarks(BenchmarkSettings settings, const Hooks& hooks);

  // No score depends on a later row.
  uint32_t rows_needed() const;
  // "analogies" and "pairs", a row for each set; with subwords, both again under "with_composed", once the sets'
  // unknown words are composed. The rows must have length 1. Warns of a set that has no item with known words.
  Json score(const WordSpace& space, unsigned threads, const Hooks& hooks) const;
  // The same as a result, whose table may list the analogy sets' sections too.
  Result evaluate(const WordSpace& space, bool with_sections, unsigned threads, const Hooks& hooks) const;

 private:
  WordSpace with_composed_words(const WordSpace& space) const;

  BenchmarkSettings settings_;
  std::vector<AnalogySet> analogy_sets_;
  std::vector<PairSet> pair_sets_;
};

}  // namespace shardvec
