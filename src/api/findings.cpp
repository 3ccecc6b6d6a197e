#include "shardvec/findings.hpp"

#include "analysis/associate.hpp"
#include "analysis/axis.hpp"
#include "analysis/drift.hpp"
#include "analysis/embed.hpp"
#include "analysis/predict.hpp"
#include "api/boundary.hpp"
#include "api/unused_settings.hpp"
#include "job/methods.hpp"
#include "job/records.hpp"

namespace shardvec::api {
namespace {

constexpr std::string_view kOnlyForFiles = "is for a table in a file; choose the items before passing them";

void refuse_both(const Settings& settings, const std::string& file, bool has_argument) {
  if (has_argument && settings.contains(file))
    fail<UsageError>("{} names a file, which would replace the list that is given too; leave one out", file);
}

// Borrows the vectors.
Runs runs_of(std::span<const WordVectors> given, const RunsSettings& settings, std::string_view name = "run") {
  if (given.empty()) fail<UsageError>("there are no vectors; give one run or more");
  std::vector<std::string> names;
  std::vector<Json> reports;
  for (const WordVectors& run : given) {
    names.push_back(fmt::format("{} {}", name, names.size() + 1));
    reports.push_back(parse_record(run.report()));
  }
  return {{given.size(), [given, names](size_t run) { return Internals::space(given[run], names[run]); }},
          names,
          settings.spread.value_or(spread_kind_of(reports))};
}

Forms forms_of(const Finding& finding) {
  return {finding.text(), json_text(finding.json), finding.csv(), finding.page(),
          finding.item_table.empty() ? "" : finding.item_table.csv()};
}

Estimate estimate_of(const Figure& figure, const Spread& spread) {
  const Summary summary = spread.summary(figure);
  return {summary.mean, summary.deviation, summary.low, summary.high, figure.values};
}

std::vector<ItemSet> item_sets(const std::vector<NamedItems>& given) {
  std::vector<ItemSet> sets;
  for (const auto& [name, items] : given) sets.push_back({name, items});
  return sets;
}

}  // namespace

Embedding embed(const WordVectors& vectors, std::span<const std::string> items, const Settings& settings,
                const Monitor& monitor) {
  return for_caller([&] {
    const auto chosen = with_settings<EmbedSettings>(settings);
    refuse_both(settings, "items", !items.empty());
    if (chosen.items.empty()) refuse_unused(chosen.rows, settings, kOnlyForFiles);
    const Runs runs = runs_of({&vectors, 1}, chosen.vectors.runs);
    const ItemVectors made = embed_items(runs, chosen, {items.begin(), items.end()}, hooks_for(monitor));
    Embedding embedding{{}, forms_of(embedding_finding(made, runs, chosen, true))};
    for (const ItemEvidence& item : made.evidence) {
      const auto row = made.matrix.row(embedding.items.size()).first(item.has_vector() ? made.matrix.dim() : 0);
      embedding.items.push_back({item.item, item.source(), item.count, {row.begin(), row.end()}});
    }
    return embedding;
  });
}

Predictions predict(std::span<const WordVectors> runs, const RatedItems& ratings,
                    std::span<const std::string> new_items, const Settings& settings, const Monitor& monitor) {
  return for_caller([&] {
    const auto chosen = with_settings<PredictSettings>(settings);
    refuse_both(settings, "ratings", !ratings.items.empty());
    refuse_both(settings, "items", !new_items.empty());
    if (chosen.ratings.empty()) refuse_unused(chosen.rows, settings, kOnlyForFiles);
    if (chosen.ratings.empty() && !chosen.target.empty()) fail<UsageError>("target {}", kOnlyForFiles);
    const Runs all = runs_of(runs, chosen.vectors.runs);
    Ratings given{"the ratings", ratings.items, {}};
    for (const auto& [name, values] : ratings.targets) given.columns.push_back({name, values});
    const Prediction found =
        predict_ratings(all, chosen, given, {new_items.begin(), new_items.end()}, hooks_for(monitor));
    Predictions result{{}, forms_of(prediction_finding(found, all, chosen))};
    for (const TargetPrediction& target : found.targets) {
      result.targets.push_back({target.name,
                                estimate_of(target.r, all.spread()),
                                target.rated.size(),
                                target.without_vector + target.without_rating,
                                {}});
      for (const Figure& figure : target.new_items)
        result.targets.back().predictions.push_back(estimate_of(figure, all.spread()));
    }
    return result;
  });
}

AssociationTest associate(std::span<const WordVectors> runs, const std::vector<NamedItems>& targets,
                          const std::vector<NamedItems>& attributes, const Settings& settings, const Monitor& monitor) {
  return for_caller([&] {
    const auto chosen = with_settings<AssociateSettings>(settings);
    refuse_both(settings, "targets", !targets.empty());
    refuse_both(settings, "attributes", !attributes.empty());
    const Runs all = runs_of(runs, chosen.vectors.runs);
    const Association found =
        associate_items(all, chosen, item_sets(targets), item_sets(attributes), hooks_for(monitor));
    AssociationTest result{estimate_of(found.overall.effect_size, all.spread()),
                           estimate_of(found.overall.p, all.spread()),
                           {},
                           forms_of(association_finding(found, all, chosen))};
    for (size_t i = 0; i < found.items.size(); ++i) {
      result.items.emplace_back(found.evidence[i].item, estimate_of(found.items[i].effect_size, all.spread()));
    }
    return result;
  });
}

AxisPlaces axis(std::span<const WordVectors> runs, const std::vector<std::pair<std::string, std::string>>& poles,
                std::span<const std::string> items, const Settings& settings, const Monitor& monitor) {
  return for_caller([&] {
    const auto chosen = with_settings<AxisSettings>(settings);
    refuse_both(settings, "poles", !poles.empty());
    refuse_both(settings, "items", !items.empty());
    if (chosen.items.empty()) refuse_unused(chosen.rows, settings, kOnlyForFiles);
    const Runs all = runs_of(runs, chosen.vectors.runs);
    std::vector<std::string> ends;
    for (const auto& [positive, negative] : poles) ends.insert(ends.end(), {positive, negative});
    const Placement found = place_on_axis(all, chosen, ends, {items.begin(), items.end()}, hooks_for(monitor));
    AxisPlaces result{{}, forms_of(placement_finding(found, all, chosen))};
    for (size_t i = 0; i < found.items.size(); ++i) {
      result.items.emplace_back(found.items[i].item, estimate_of(found.places[i], all.spread()));
    }
    return result;
  });
}

Changes drift(const std::vector<PeriodRuns>& periods, std::span<const std::string> words, const Settings& settings,
              const Monitor& monitor) {
  return for_caller([&] {
    const auto chosen = with_settings<DriftSettings>(settings);
    refuse_both(settings, "words", !words.empty());
    std::vector<Period> all;
    for (const PeriodRuns& period : periods)
      all.push_back({period.name, runs_of(period.runs, chosen.runs, period.name + " run")});
    const Drift found = measure_drift(all, chosen, {words.begin(), words.end()}, hooks_for(monitor));
    Changes result{{}, forms_of(drift_finding(found, all, chosen))};
    for (const WordChange& word : found.words) {
      result.words.push_back({word.word, estimate_of(word.change, {found.kind}), word.noise, word.p});
    }
    return result;
  });
}

MethodsText methods(const std::vector<std::string>& records, const Monitor& monitor) {
  return for_caller([&] {
    std::vector<NamedRecord> named;
    for (const std::string& text : records)
      named.push_back({fmt::format("record {}", named.size() + 1), parse_record(text)});
    const Method method = describe_methods(named, hooks_for(monitor));
    return MethodsText{method.text, method.bibtex()};
  });
}

}  // namespace shardvec::api
