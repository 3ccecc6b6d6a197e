#include "analysis/benchmarks.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "core/error.hpp"
#include "core/json.hpp"
#include "text/spelling/unicode.hpp"
#include "text/tables/word_sets.hpp"

namespace shardvec {
namespace {

double share(uint64_t part, uint64_t whole) {
  return whole == 0 ? std::nan("") : static_cast<double>(part) / static_cast<double>(whole);
}

Json describe(const char* key, const AnalogyScore& score) {
  return {{key, score.name},          {"accuracy", accuracy(score)},
          {"correct", score.correct}, {"attempted", score.attempted},
          {"total", score.questions}, {"coverage", share(score.attempted, score.questions)}};
}

std::string as_written(std::string_view word) { return std::string(word); }

}  // namespace

std::vector<std::string> BenchmarkSettings::paths() const {
  std::vector<std::string> all = analogies;
  all.insert(all.end(), pairs.begin(), pairs.end());
  return all;
}

bool Scores::any_attempted() const {
  return std::ranges::any_of(analogies, [](const AnalogyScores& set) { return set.total.attempted > 0; }) ||
         std::ranges::any_of(pairs, [](const PairScore& set) { return set.attempted > 0; }) ||
         std::ranges::any_of(with_composed, &Scores::any_attempted);
}

Benchmarks::Benchmarks(BenchmarkSettings settings, const Hooks& hooks) : settings_(std::move(settings)) {
  const std::vector<std::string>& columns = settings_.score_column;
  if (columns.size() != settings_.pairs.size() && (columns.size() > 1 || settings_.pairs.empty())) {
    fail<UsageError>("there are {} similarity sets, but {} of --score-column; give one for all, or one for each",
                     settings_.pairs.size(), columns.size());
  }
  for (const std::string& path : settings_.analogies) add(read_analogies(path, settings_.lists.encoding, hooks));
  for (size_t set = 0; set < settings_.pairs.size(); ++set) {
    add(read_similarities(settings_.pairs[set], columns.empty() ? "" : columns[set % columns.size()],
                          settings_.lists.encoding, hooks));
  }
}

uint32_t Benchmarks::rows_needed() const {
  return std::max(analogy_sets_.empty() ? 0 : settings_.restrict,
                  pair_sets_.empty() ? 0 : settings_.restrict_pairs.value_or(settings_.restrict));
}

Scores Benchmarks::score(const WordSpace& space, unsigned threads, const Hooks& hooks) const {
  if (rows_needed() == 0) return {};
  if (!space.subwords()) return score_known(space, settings_, threads, hooks);
  Scores scores = score_known(space, settings_, threads, {hooks.progress});
  scores.with_composed = {score_known(with_composed_words(space), {.restrict = UINT32_MAX}, threads, hooks)};
  return scores;
}

// The words within the limits, and then every other word of the sets.
WordSpace Benchmarks::with_composed_words(const WordSpace& space) const {
  std::set<std::string> wanted;
  for (const AnalogySet& set : analogy_sets_) {
    for (const auto& question : set.questions) wanted.insert(question.words.begin(), question.words.end());
  }
  for (const PairSet& set : pair_sets_) {
    for (const WordPair& pair : set.pairs) wanted.insert({pair.first, pair.second});
  }
  const uint32_t kept = std::min(space.words().size(), rows_needed());
  Vectors all{{}, Matrix(kept + wanted.size(), space.matrix().dim())};
  for (uint32_t row = 0; row < kept; ++row) all.words.add(space.words().word(row));
  std::copy_n(space.matrix().data(), kept * all.matrix.stride(), all.matrix.data());
  std::set<std::string> added;
  for (const std::string& word : wanted) {
    std::optional<Subwords::Composed> found = space.vector_of(word);
    if (!found || space.find(word).value_or(kept) < kept || !added.insert(found->word).second) continue;
    normalize(found->values);
    std::ranges::copy(found->values, all.matrix.row(all.words.size()).begin());
    all.words.add(found->word);
  }
  all.matrix.keep_first(all.words.size());
  return {std::move(all), space.name()};
}

Scores Benchmarks::score_known(const WordSpace& space, const BenchmarkSettings& limits, unsigned threads,
                               const Hooks& hooks) const {
  const Evaluator evaluator(space, settings_.case_sensitive ? as_written : upper_case);
  const auto warn_if_unscored = [&](const auto& score) {
    if (score.attempted > 0) return;
    hooks.say(Level::warning, "{}: every item has a word that {} lacks; check the language, or raise --restrict",
              score.name, space.name());
  };
  Scores scores;
  for (const AnalogySet& set : analogy_sets_) {
    scores.analogies.push_back(evaluator.score(set, limits.restrict, threads, hooks.progress));
    warn_if_unscored(scores.analogies.back().total);
  }
  for (const PairSet& set : pair_sets_) {
    scores.pairs.push_back(evaluator.score(set, limits.restrict_pairs.value_or(limits.restrict)));
    warn_if_unscored(scores.pairs.back());
  }
  return scores;
}

double accuracy(const AnalogyScore& score) { return share(score.correct, score.attempted); }

Json json_of(const Scores& scores) {
  Json json = {{"analogies", Json::array()}, {"pairs", Json::array()}};
  for (const AnalogyScores& set : scores.analogies) {
    Json& entry = json["analogies"].emplace_back(describe("file", set.total));
    entry["skipped_lines"] = set.skipped_lines;
    for (const AnalogyScore& section : set.sections) entry["sections"].push_back(describe("section", section));
  }
  for (const PairScore& set : scores.pairs) {
    json["pairs"].push_back({{"file", set.name},
                             {"spearman", set.spearman},
                             {"pearson", set.pearson},
                             {"attempted", set.attempted},
                             {"total", set.pairs},
                             {"coverage", share(set.attempted, set.pairs)},
                             {"skipped_lines", set.skipped_lines}});
  }
  for (const Scores& composed : scores.with_composed) json["with_composed"] = json_of(composed);
  return json;
}

ResultTable table_of(const Scores& scores, SectionRows sections) {
  ResultTable table({"set", "measure", "score", "attempted", "total", "coverage"});
  const auto add = [&](const std::string& name, const char* measure, double score, uint64_t attempted, uint64_t total) {
    table.add({name, measure, score, attempted, total, share(attempted, total)});
  };
  for (const AnalogyScores& set : scores.analogies) {
    add(set.total.name, "accuracy", accuracy(set.total), set.total.attempted, set.total.questions);
    if (sections == SectionRows::none) continue;
    const std::string prefix = sections == SectionRows::indented ? "  " : set.total.name + ": ";
    for (const AnalogyScore& section : set.sections) {
      add(prefix + section.name, "accuracy", accuracy(section), section.attempted, section.questions);
    }
  }
  for (const PairScore& set : scores.pairs) {
    add(set.name, "spearman", set.spearman, set.attempted, set.pairs);
    add(set.name, "pearson", set.pearson, set.attempted, set.pairs);
  }
  for (const Scores& composed : scores.with_composed) {
    for (const AnalogyScores& set : composed.analogies)
      add(set.total.name, "accuracy with composed", accuracy(set.total), set.total.attempted, set.total.questions);
    for (const PairScore& set : composed.pairs)
      add(set.name, "spearman with composed", set.spearman, set.attempted, set.pairs);
  }
  return table;
}

}  // namespace shardvec
