#include "analysis/eval/benchmarks.hpp"

#include <algorithm>
#include <set>

#include "analysis/eval/evaluate.hpp"
#include "core/error.hpp"
#include "core/text.hpp"

namespace shardvec {

std::vector<std::string> BenchmarkSettings::paths() const {
  std::vector<std::string> all = analogies;
  all.insert(all.end(), pairs.begin(), pairs.end());
  return all;
}

void BenchmarkSettings::require_sets() const {
  if (paths().empty()) fail<UsageError>("nothing to score on; name a set in ⟦analogies⟧ or ⟦pairs⟧");
}

Benchmarks::Benchmarks(BenchmarkSettings settings, const Hooks& hooks) : settings_(std::move(settings)) {
  const std::vector<std::string>& columns = settings_.score_column;
  if (columns.size() != settings_.pairs.size() && (columns.size() > 1 || settings_.pairs.empty())) {
    fail<UsageError>("there are {} similarity sets, but {} of ⟦score-column⟧; give one for all, or one for each",
                     settings_.pairs.size(), columns.size());
  }
  for (const std::string& path : settings_.analogies)
    analogy_sets_.push_back(read_analogies(path, settings_.lists.encoding, hooks));
  for (size_t set = 0; set < settings_.pairs.size(); ++set) {
    pair_sets_.push_back(read_similarities(settings_.pairs[set], columns.empty() ? "" : columns[set % columns.size()],
                                           settings_.lists.encoding, hooks));
  }
}

uint32_t Benchmarks::rows_needed() const {
  return std::max(analogy_sets_.empty() ? 0 : settings_.restrict,
                  pair_sets_.empty() ? 0 : settings_.restrict_pairs.value_or(settings_.restrict));
}

Json Benchmarks::score(const WordSpace& space, unsigned threads, const Hooks& hooks) const {
  const ScoringRules rules{settings_.restrict, settings_.restrict_pairs.value_or(settings_.restrict),
                           settings_.case_sensitive};
  if (!space.subwords() || space.resample() || rows_needed() == 0)
    return score_sets(space, analogy_sets_, pair_sets_, rules, threads, hooks);
  Json scores = score_sets(space, analogy_sets_, pair_sets_, rules, threads, {hooks.progress});
  scores["with_composed"] = score_sets(with_composed_words(space), analogy_sets_, pair_sets_,
                                       {UINT32_MAX, UINT32_MAX, rules.case_sensitive}, threads, hooks);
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

Result Benchmarks::evaluate(const WordSpace& space, bool with_sections, unsigned threads, const Hooks& hooks) const {
  Method method;
  const auto describe = [&](std::string_view what, uint32_t limit) {
    method.add(
        fmt::format("{}, on the items whose words were all among the {} most frequent.", what, format_count(limit)));
  };
  if (!analogy_sets_.empty())
    describe(fmt::format("Analogies were scored by accuracy ({})", cite("mikolov2013a")), settings_.restrict);
  if (!pair_sets_.empty())
    describe("Similarity was scored by Spearman's correlation", settings_.restrict_pairs.value_or(settings_.restrict));
  const Runs runs = Runs::of(space);
  const Spread spread = runs.spread();
  Result result("eval", "Scores", runs, method, spread.has_intervals() ? std::optional(spread) : std::nullopt);
  std::vector<Json> each = {score(space, threads, hooks)};
  space.for_each_resample(threads, hooks.progress,
                          [&](const WordSpace& half) { each.push_back(score(half, threads, {hooks.progress})); });
  Json scores = each.front();
  for (const auto& [kind, measure] : kScoreMeasures) {
    for (size_t set = 0; set < scores[kind].size() && spread.has_intervals(); ++set)
      spread.put(scores[kind][set], measure, score_figure(each, kind, set, measure));
  }
  result.json.update(scores);
  result.found_nothing = true;
  Json rows = Json::array();
  const auto add = [&](const Json& name, const Json& row, const std::string& measure, const char* ending = "") {
    rows.emplace_back(row).update({{"set", name},
                                   {"measure", measure + ending},
                                   {"score", row[measure]},
                                   {"spread", row.value(measure + "_spread", Json())}});
    if (row["attempted"] != 0) result.found_nothing = false;
  };
  for (const Json& set : scores["analogies"]) {
    add(set["file"], set, "accuracy");
    for (const Json& section : with_sections ? set.value("sections", Json()) : Json())
      add(plain_text(set["file"]) + ": " + plain_text(section["section"]), section, "accuracy");
  }
  for (const Json& set : scores["pairs"]) {
    for (const char* measure : {"spearman", "pearson"}) add(set["file"], set, measure);
  }
  for (const Json& set : scores["with_composed"]["analogies"]) add(set["file"], set, "accuracy", " with composed");
  for (const Json& set : scores["with_composed"]["pairs"]) add(set["file"], set, "spearman", " with composed");
  ResultColumns columns = {"set", "measure", "score", "attempted", "total", "coverage"};
  if (spread.has_intervals())
    columns.insert(columns.begin() + 3, {{"low", "spread/interval/0"}, {"high", "spread/interval/1"}});
  result.main_table = {rows, columns};
  return result;
}

Figure score_figure(std::span<const Json> scores, const std::string& kind, size_t set, const std::string& measure) {
  Figure figure = Figure::within(kind == "pairs" ? -1 : 0, 1);
  for (const Json& run : scores) figure.add(run[kind][set][measure]);
  return figure;
}

}  // namespace shardvec
