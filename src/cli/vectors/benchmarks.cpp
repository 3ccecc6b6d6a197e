#include "cli/vectors/benchmarks.hpp"

#include "analysis/evaluate.hpp"
#include "core/json.hpp"
#include "corpus_tools/upper_case.hpp"

namespace shardvec::cli {
namespace {

Json share(uint64_t part, uint64_t whole) {
  return whole == 0 ? Json() : Json(static_cast<double>(part) / static_cast<double>(whole));
}

Json describe(const char* key, const std::string& name, const AnalogyScore& score) {
  return {{key, name},
          {"accuracy", share(score.correct, score.attempted)},
          {"correct", score.correct},
          {"attempted", score.attempted},
          {"total", score.questions},
          {"coverage", share(score.attempted, score.questions)}};
}

std::string as_written(std::string_view word) { return std::string(word); }

}  // namespace

void Benchmarks::declare(Options& options, std::string pairs_option) {
  options.setting("analogies", analogy_paths_, "Score on these analogy questions, four words a line");
  options.setting(std::move(pairs_option), pair_paths_, "Score on this similarity set, two words and a score a line");
  options.setting("restrict", restrict_, "Score with the N most frequent words only").range(1);
  options.setting("restrict-pairs", restrict_pairs_, "Another limit for the similarity sets")
      .range(1)
      .default_is("as --restrict");
  options.setting("case-sensitive", case_sensitive_, "Match the sets' words exactly, not in upper case");
}

std::vector<std::string> Benchmarks::paths() const {
  std::vector<std::string> all = analogy_paths_;
  all.insert(all.end(), pair_paths_.begin(), pair_paths_.end());
  return all;
}

void Benchmarks::read() {
  for (const std::string& path : analogy_paths_) analogy_sets_.push_back(read_analogies(path));
  for (const std::string& path : pair_paths_) pair_sets_.push_back(read_pairs(path, PairScores::required));
}

uint32_t Benchmarks::rows_needed() const {
  return std::max(analogy_paths_.empty() ? 0 : restrict_,
                  pair_paths_.empty() ? 0 : restrict_pairs_.value_or(restrict_));
}

Json Benchmarks::score(const Vectors& vectors, unsigned threads) const {
  const Evaluator evaluator(vectors, case_sensitive_ ? as_written : upper_case);
  Json scores = {{"analogies", Json::array()}, {"pairs", Json::array()}};
  for (size_t i = 0; i < analogy_sets_.size(); ++i) {
    const AnalogyScores score = evaluator.score(analogy_sets_[i], restrict_, threads);
    Json entry = describe("file", analogy_paths_[i], score.total);
    entry["skipped_lines"] = analogy_sets_[i].malformed_lines.size();
    for (size_t section = 0; section < score.sections.size(); ++section) {
      entry["sections"].push_back(describe("section", analogy_sets_[i].sections[section], score.sections[section]));
    }
    scores["analogies"].push_back(entry);
  }
  for (size_t i = 0; i < pair_sets_.size(); ++i) {
    const PairScore score = evaluator.score(pair_sets_[i], restrict_pairs_.value_or(restrict_));
    scores["pairs"].push_back({{"file", pair_paths_[i]},
                               {"spearman", score.spearman},
                               {"pearson", score.pearson},
                               {"attempted", score.attempted},
                               {"total", pair_sets_[i].pairs.size()},
                               {"coverage", share(score.attempted, pair_sets_[i].pairs.size())},
                               {"skipped_lines", pair_sets_[i].malformed_lines.size()}});
  }
  return scores;
}

}  // namespace shardvec::cli
