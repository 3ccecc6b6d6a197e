#include "shardvec/analysis.hpp"

#include "analysis/align.hpp"
#include "analysis/compare_runs.hpp"
#include "api/boundary.hpp"

namespace shardvec::api {
namespace {

RunSeries series_of(std::span<const WordVectors> runs) {
  if (runs.empty()) fail<UsageError>("there are no runs; give two or more");
  return {runs.size(), [runs](size_t run) { return Internals::space(runs[run], fmt::format("run {}", run + 1)); }};
}

}  // namespace

Scores score(const WordVectors& vectors, const Settings& settings, const Monitor& monitor) {
  return for_caller([&] {
    const auto sets = with_settings<BenchmarkSettings>(settings);
    if (sets.paths().empty()) fail<UsageError>("nothing to score on; name sets in --analogies or --pairs");
    const Hooks hooks = hooks_for(monitor);
    const Benchmarks benchmarks(sets, hooks);
    const auto found = benchmarks.score(Internals::unit_space(vectors, "the vectors"), job_limits().cpus, hooks);
    Scores scores{{}, {}, json_text(json_of(found))};
    for (const AnalogyScores& set : found.analogies)
      scores.analogies.push_back({set.total.name, accuracy(set.total), set.total.attempted, set.total.questions});
    for (const PairScore& set : found.pairs) scores.pairs.push_back({set.name, set.spearman, set.attempted, set.pairs});
    return scores;
  });
}

Alignment align(const WordVectors& base, const WordVectors& other, const Settings& settings, const Monitor& monitor) {
  return for_caller([&] {
    auto found = shardvec::align(Internals::space(base, "the base"), Internals::space(other, "the other space"),
                                 with_settings<AlignSettings>(settings), hooks_for(monitor));
    std::vector<Neighbour> moved;
    for (const WordShift& shift : found.moved) moved.push_back({shift.word, static_cast<float>(shift.cosine)});
    const std::string json = json_text(json_of(found));
    return Alignment{Internals::wrap(std::move(found.vectors)), found.mean_cosine, moved, json};
  });
}

WordVectors average(std::span<const WordVectors> runs, const Monitor& monitor) {
  return for_caller(
      [&] { return Internals::wrap(average_runs(series_of(runs), job_limits().cpus, hooks_for(monitor)).vectors); });
}

Stability stability(std::span<const WordVectors> runs, const Settings& settings, const Monitor& monitor) {
  return for_caller([&] {
    StabilityExtras extras{.wants_page = true};
    for (const WordVectors& run : runs)
      extras.train_reports.push_back(run.report().empty() ? Json() : parse_json(run.report()));
    const auto chosen = with_settings<StabilitySettings>(settings);
    chosen.validate(runs.size());
    const StabilityReport report = compare_runs(series_of(runs), chosen, extras, hooks_for(monitor));
    Stability found{report.stability.overlap, {}, json_text(json_of(report)), stability_page(report)};
    for (const WordStability& word : report.stability.words) found.words.emplace_back(word.word, word.overlap);
    return found;
  });
}

}  // namespace shardvec::api
