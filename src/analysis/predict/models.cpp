#include "analysis/predict/models.hpp"

#include <map>
#include <numeric>

#include "core/error.hpp"

namespace shardvec {
namespace {

// The rows of one target and measure, each as its interval.
Chart difference_chart(const Json& rows, const Score& score) {
  Chart chart{{"Difference in " + score.measure}};
  for (const Json& row : rows) {
    if (row["target"] != score.target || row["measure"] != score.measure) continue;
    const std::string name = fmt::format("{} less {}", plain_text(row["model"]), plain_text(row["against"]));
    const double y = chart.add_row(name);
    const double difference = row["difference"];
    chart.lines.push_back({{{row["low"], y}, {row["high"], y}}, 0, 2});
    chart.lines.push_back({{{0, y - 0.4}, {0, y + 0.4}}, 6, 0.6});
    chart.dots.push_back({{difference, y}, 3.5, 0, fmt::format("{}: {:.4f}", name, difference)});
  }
  return chart;
}

}  // namespace

SharedItems share_items(std::span<const NamedRuns> models, std::span<const std::string> items,
                        const ItemSettings& settings, Resamples resamples, const Hooks& hooks) {
  SharedItems shared;
  // Each item points towards the one of its kind with the first spelling.
  std::vector<size_t> towards(items.size());
  std::iota(towards.begin(), towards.end(), 0);
  const auto leader = [&](size_t item) {
    while (towards[item] != item) item = towards[item];
    return item;
  };
  std::vector<size_t> lacking;
  const auto visit = [&](const WordSpace& run, ItemVectors made) {
    shared.rows.back().push_back(std::move(made.matrix));
    if (run.resample()) return;
    if (shared.evidence.empty()) shared.evidence = made.evidence;
    std::map<std::string_view, size_t> spelt;
    for (size_t item = 0; item < items.size(); ++item) {
      if (!made.evidence[item].has_vector()) lacking.push_back(item);
      const size_t alike = spelt.try_emplace(made.evidence[item].spelling, item).first->second;
      size_t first = leader(alike);
      size_t second = leader(item);
      if (shared.evidence[second].spelling < shared.evidence[first].spelling) std::swap(first, second);
      towards[second] = first;
    }
  };
  for (const NamedRuns& model : models) {
    Hooks named = hooks;
    if (models.size() > 1)
      named.notify = [&](Level level, std::string_view text) { hooks.say(level, "{}: {}", model.name, text); };
    shared.rows.emplace_back();
    for_each_run(model.runs.series, items, settings, named, visit, resamples);
  }
  std::vector<bool> lacks(items.size());
  for (const size_t item : lacking) lacks[leader(item)] = true;
  for (size_t item = 0; item < items.size(); ++item) {
    ItemEvidence& evidence = shared.evidence[item];
    evidence.spelling = shared.evidence[leader(item)].spelling;
    if (lacks[leader(item)]) evidence = {evidence.item, evidence.spelling};
  }
  return shared;
}

RunScores mean_scores(std::span<const RunScores> runs) {
  RunScores means = runs[0];
  for (size_t score = 0; score < means.size(); ++score) {
    for (size_t part = 0; part < means[score].parts.size(); ++part) {
      double sum = 0;
      for (const RunScores& run : runs) sum += run[score].parts[part];
      means[score].parts[part] = sum / static_cast<double>(runs.size());
    }
  }
  return means;
}

void require_rivals(std::span<const NamedRuns> models) {
  if (models.size() < 2) fail<UsageError>("a comparison needs two models or more, each with its own name");
  for (const NamedRuns& model : models) {
    if (std::ranges::count(models, model.name, &NamedRuns::name) > 1)
      fail<UsageError>("two models are named '{}'; give each its own name", model.name);
  }
}

Result side_by_side(std::span<const NamedRuns> models, const SharedItems& items, Method method, std::string_view what,
                    const std::function<RunScores(const Matrix& rows)>& score) {
  std::vector<RunScores> scores;
  for (const std::vector<Matrix>& model : items.rows) {
    std::vector<RunScores> runs;
    for (const Matrix& rows : model) runs.push_back(score(rows));
    scores.push_back(mean_scores(runs));
  }
  Json figures;
  Json differences;
  for (size_t i = 0; i < scores[0].size(); ++i) {
    for (size_t model = 0; model < models.size(); ++model) {
      const Score& own = scores[model][i];
      const Json label = {{"target", own.target}, {"measure", own.measure}, {"model", models[model].name}};
      figures.emplace_back(label).update({{"value", summarize(own.parts).mean}, {"tested", own.parts.size()}});
      for (size_t earlier = 0; earlier < model; ++earlier) {
        std::vector<double> parts(own.parts.size());
        std::ranges::transform(own.parts, scores[earlier][i].parts, parts.begin(), std::minus());
        const auto [low, high] = mean_interval(parts, own.groupings);
        differences.emplace_back(label).update(
            {{"against", models[earlier].name}, {"difference", summarize(parts).mean}, {"low", low}, {"high", high}});
      }
    }
  }
  method.add(
      fmt::format("The {} models were compared on the {} that all had, in the same folds, and the 95% interval of a "
                  "difference was from its paired parts, at twice their variance.",
                  models.size(), what));
  if (std::ranges::any_of(items.rows, [](const auto& runs) { return runs.size() > 1; }))
    method.add("A model's scores were averaged over its runs.");

  Result result("predict", "Models side by side", all_runs(models), method);
  for (const auto& [name, runs] : models) result.json["models"].push_back({{"name", name}, {"runs", runs.names}});
  result.json.update({{"scores", figures}, {"differences", differences}});
  result.headline = fmt::format("{} models are tested on the same {}, in the same folds.", models.size(), what);
  result.note =
      "A difference is `model` less `against`. Its 95% interval is for these vectors and other data like these; "
      "it does not cover another corpus or another training.";
  result.main_table = {differences, {"target", "measure", "model", "against", "difference", "low", "high"}};
  result.parts = {{"Scores", "Out of fold.", {figures, {"target", "measure", "model", "value", "tested"}}},
                  {"Differences", "An interval that holds 0 does not tell the two apart.", result.main_table}};
  for (const Score& one : scores[0])
    result.parts.push_back(
        {fmt::format("{}: {}", one.target, one.measure), "", {}, difference_chart(differences, one)});
  return result;
}

}  // namespace shardvec
