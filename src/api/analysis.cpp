#include "shardvec/analysis.hpp"

#include <array>

#include "analysis/align.hpp"
#include "analysis/associate.hpp"
#include "analysis/axis.hpp"
#include "analysis/drift/drift.hpp"
#include "analysis/embed.hpp"
#include "analysis/queries.hpp"
#include "analysis/stability/stability.hpp"
#include "api/analysing.hpp"
#include "job/curve.hpp"
#include "job/vectors/methods.hpp"
#include "job/vectors/run_files.hpp"
#include "shardvec/findings.hpp"

namespace shardvec::api {
namespace {

std::vector<std::pair<std::string, Estimate>> item_estimates(const Result& result, const std::string& key) {
  std::vector<std::pair<std::string, Estimate>> items;
  for (const Json& row : result.json["items"]) items.emplace_back(row["item"], estimate_of(row, key));
  return items;
}

std::vector<SetScore> set_scores(const Json& sets, const char* measure) {
  std::vector<SetScore> scores;
  for (const Json& set : sets) scores.push_back({set["file"], set[measure], set["attempted"], set["total"]});
  return scores;
}

std::vector<ItemSet> item_sets(const std::vector<NamedItems>& given) {
  std::vector<ItemSet> sets;
  for (const auto& [name, items] : given) sets.push_back({name, items});
  return sets;
}

Forms query_forms(QueryKind kind, const WordVectors& vectors, std::span<const std::string> words,
                  const Settings& settings, const Monitor& monitor) {
  return analyse<QuerySettings>(settings, monitor, {}, [&](const auto& chosen, const Hooks& hooks) {
    return forms_of(answer_queries(Internals::unit_space(vectors, "the vectors"), kind, words, chosen, hooks));
  });
}

}  // namespace

Scores score(const WordVectors& vectors, const Settings& settings, const Monitor& monitor) {
  return analyse<BenchmarkSettings>(settings, monitor, {}, [&](const auto& chosen, const Hooks& hooks) {
    chosen.require_sets();
    const Result result = Benchmarks(chosen, hooks)
                              .evaluate(Internals::unit_space(vectors, "the vectors"), false, job_limits().cpus, hooks);
    const Forms forms = forms_of(result);
    return Scores{set_scores(result.json["analogies"], "accuracy"), set_scores(result.json["pairs"], "spearman"),
                  forms.json, forms};
  });
}

Forms cosines(const WordVectors& vectors, const std::vector<std::pair<std::string, std::string>>& pairs,
              const Monitor& monitor) {
  std::vector<std::string> words;
  for (const auto& [left, right] : pairs) words.insert(words.end(), {left, right});
  return for_caller(
      [&] { return forms_of(pair_cosines(Internals::space(vectors, "the vectors"), words, hooks_for(monitor))); });
}

Forms similar(const WordVectors& vectors, std::span<const std::string> words, const Settings& settings,
              const Monitor& monitor) {
  return query_forms(QueryKind::neighbours, vectors, words, settings, monitor);
}

Forms analogy(const WordVectors& vectors, std::span<const std::string> words, const Settings& settings,
              const Monitor& monitor) {
  return query_forms(QueryKind::analogy, vectors, words, settings, monitor);
}

Forms curve(const Path& corpus, const Settings& settings, const Monitor& monitor) {
  return for_caller([&] {
    CurveSettings chosen;
    Options options;
    options.bind(chosen);
    store_settings(settings, options);
    return forms_of(measure_curve(std::array{corpus.string()}, chosen, options, {hooks_for(monitor)}));
  });
}

Alignment align(const WordVectors& base, const WordVectors& other, const Settings& settings, const Monitor& monitor) {
  return analyse<AlignSettings>(settings, monitor, {}, [&](const auto& chosen, const Hooks& hooks) {
    const std::array both = {base, other};
    auto [vectors, result] = shardvec::align(runs_of(both, {}, "run", RunsFor::rotating), chosen, hooks);
    std::vector<Neighbour> moved;
    for (const Json& row : result.json["moved"]) moved.push_back({row["word"], row["cosine"]});
    const Forms forms = forms_of(result);
    return Alignment{Internals::wrap(std::move(vectors)), result.json["mean_cosine"], moved, forms.json, forms};
  });
}

WordVectors average(std::span<const WordVectors> runs, const Monitor& monitor) {
  return for_caller(
      [&] { return Internals::wrap(average_runs(runs_of(runs, {}), job_limits().cpus, hooks_for(monitor)).vectors); });
}

Stability stability(std::span<const WordVectors> runs, const Settings& settings, const Monitor& monitor) {
  return analyse<StabilitySettings>(settings, monitor, {}, [&](const auto& chosen, const Hooks& hooks) {
    const Result result = compare_runs(runs_of(runs, chosen.runs), chosen, true, hooks);
    const Forms forms = forms_of(result);
    Stability found{result.json["overlap"], {}, forms.json, forms.html, forms};
    for (const Json& row : result.json["words"]) found.words.emplace_back(row["word"], row["overlap"]);
    return found;
  });
}

Embedding embed(const WordVectors& vectors, std::span<const std::string> items, const Settings& settings,
                const Monitor& monitor) {
  return embed({&vectors, 1}, items, settings, monitor);
}

Embedding embed(std::span<const WordVectors> runs, std::span<const std::string> items, const Settings& settings,
                const Monitor& monitor) {
  return analyse<EmbedSettings>(
      settings, monitor, {{"items", !items.empty()}}, [&](const auto& chosen, const Hooks& hooks) {
        const auto [made, result] =
            embed_items(runs_of(runs, chosen.vectors.runs), chosen, {items.begin(), items.end()}, true, hooks);
        Embedding embedding{{}, forms_of(result)};
        for (const ItemEvidence& item : made.evidence) {
          const auto row = made.matrix.row(embedding.items.size()).first(item.has_vector() ? made.matrix.dim() : 0);
          embedding.items.push_back({item.item, item.source(), item.count, {row.begin(), row.end()}});
        }
        return embedding;
      });
}

AssociationTest associate(std::span<const WordVectors> runs, const std::vector<NamedItems>& targets,
                          const std::vector<NamedItems>& attributes, const Settings& settings, const Monitor& monitor) {
  return analyse<AssociateSettings>(
      settings, monitor, {{"targets", !targets.empty()}, {"attributes", !attributes.empty()}},
      [&](const auto& chosen, const Hooks& hooks) {
        const Result result = associate_items(runs_of(runs, chosen.vectors.runs), chosen, item_sets(targets),
                                              item_sets(attributes), hooks);
        return AssociationTest{estimate_of(result.json, "effect_size"), estimate_of(result.json, "p"),
                               item_estimates(result, "effect_size"), forms_of(result)};
      });
}

AxisPlaces axis(std::span<const WordVectors> runs, const std::vector<std::pair<std::string, std::string>>& poles,
                std::span<const std::string> items, const Settings& settings, const Monitor& monitor) {
  return analyse<AxisSettings>(settings, monitor, {{"items", !items.empty()}, {"poles", !poles.empty()}},
                               [&](const auto& chosen, const Hooks& hooks) {
                                 std::vector<std::string> ends;
                                 for (const auto& [positive, negative] : poles)
                                   ends.insert(ends.end(), {positive, negative});
                                 const Result result = place_on_axis(runs_of(runs, chosen.vectors.runs), chosen, ends,
                                                                     {items.begin(), items.end()}, hooks);
                                 return AxisPlaces{item_estimates(result, "place"), forms_of(result)};
                               });
}

Changes drift(const std::vector<PeriodRuns>& periods, std::span<const std::string> words, const Settings& settings,
              const Monitor& monitor) {
  return analyse<DriftSettings>(
      settings, monitor, {{"words", !words.empty()}}, [&](const auto& chosen, const Hooks& hooks) {
        std::vector<Period> all;
        for (const auto& [name, runs] : periods) all.push_back({name, runs_of(runs, chosen.runs, name + " run")});
        const auto [tested, result] = measure_drift(all, chosen, {words.begin(), words.end()}, hooks);
        Changes found{{}, forms_of(result)};
        for (const Json& row : tested)
          found.words.push_back({row["word"], estimate_of(row, "change"), row["noise"], row["z"]});
        return found;
      });
}

std::vector<WordVectors> read_runs(const Path& path, const Monitor& monitor) {
  std::vector<WordVectors> runs;
  for (const std::string& file :
       for_caller([&] { return expand_run_folders(std::array{path.string()}, hooks_for(monitor)); }))
    runs.push_back(WordVectors::read(file, monitor));
  return runs;
}

MethodsText methods(const std::vector<std::string>& records, const Monitor& monitor) {
  return for_caller([&] {
    std::vector<NamedRecord> named;
    for (const std::string& text : records)
      named.push_back({fmt::format("record {}", named.size() + 1), parse_record(text)});
    const Method method = describe_methods(named, hooks_for(monitor));
    return MethodsText{method.text(), method.bibtex()};
  });
}

}  // namespace shardvec::api
