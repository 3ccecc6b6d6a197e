#include "shardvec/documents.hpp"

#include "analysis/compare/compare.hpp"
#include "analysis/documents.hpp"
#include "api/analysing.hpp"

namespace shardvec::api {
namespace {

DocumentScores score_documents(std::span<const WordVectors> runs, const DocumentSettings& settings,
                               const std::vector<std::string>& poles, const Hooks& hooks) {
  if (settings.corpus.empty()) fail<UsageError>("scores for documents need ⟦corpus⟧; name a pack");
  DocumentScorer scorer(runs_of(runs, {}), settings, poles, hooks);
  DocumentScores scores = {};
  scores.figures = scorer.figures();
  for (const std::string& name : std::span(scorer.record_columns()).subspan(1))
    scores.fields.emplace_back().first = name;
  const auto keep = [&](const ScoredDocument& document) {
    scores.documents.push_back(document.record.number());
    for (size_t field = 0; field < scores.fields.size(); ++field)
      scores.fields[field].second.push_back(shown_value(document.record.values()[field]));
    scores.tokens.push_back(document.tokens);
    scores.known.push_back(document.known);
    scores.values.insert(scores.values.end(), document.figures.begin(), document.figures.end());
  };
  std::string csv;
  if (poles.empty() && settings.poles.empty()) {
    scorer.score(keep);
  } else {
    scorer.write_csv([&](std::string_view text) { csv += text; }, keep);
  }
  scores.forms = forms_of(scorer.result());
  scores.forms.csv = std::move(csv);
  return scores;
}

}  // namespace

Comparison compare(const WordVectors& vectors, std::span<const std::string> items, const Settings& settings,
                   const Monitor& monitor) {
  return analyse<CompareSettings>(
      settings, monitor, {{"items", !items.empty()}}, [&](const auto& chosen, const Hooks& hooks) {
        const Result result = compare_usage(runs_of({&vectors, 1}, {}), chosen, {items.begin(), items.end()}, hooks);
        Comparison found{{}, result.json["independent"], forms_of(result)};
        for (const Json& row : result.json["items"]) {
          found.items.push_back(
              {row["item"], number_or_nan(row["difference"]), number_or_nan(row["p"]), number_or_nan(row["q"]), {}});
          for (const Json& group : row["groups"]) {
            GroupUsage usage = {group["group"], group["count"], group["nearest"], group["telling"], {}};
            for (const Json& passage : group["passages"]) usage.passages.push_back(passage["text"]);
            found.items.back().groups.push_back(std::move(usage));
          }
        }
        return found;
      });
}

DocumentScores embed_documents(std::span<const WordVectors> runs, const Settings& settings, const Monitor& monitor) {
  return analyse<DocumentSettings>(settings, monitor, {}, [&](const auto& chosen, const Hooks& hooks) {
    if (!chosen.poles.empty()) fail<UsageError>("⟦poles⟧ is for an axis; leave it out");
    return score_documents(runs, chosen, {}, hooks);
  });
}

DocumentScores axis_documents(std::span<const WordVectors> runs,
                              const std::vector<std::pair<std::string, std::string>>& poles, const Settings& settings,
                              const Monitor& monitor) {
  return analyse<DocumentSettings>(settings, monitor, {{"poles", !poles.empty()}},
                                   [&](const auto& chosen, const Hooks& hooks) {
                                     if (poles.empty() && chosen.poles.empty())
                                       fail<UsageError>("an axis needs ⟦poles⟧; give a pair or more");
                                     std::vector<std::string> ends;
                                     for (const auto& [positive, negative] : poles)
                                       ends.insert(ends.end(), {positive, negative});
                                     return score_documents(runs, chosen, ends, hooks);
                                   });
}

}  // namespace shardvec::api
