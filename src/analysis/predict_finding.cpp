#include <algorithm>
#include <cmath>

#include "analysis/finding_charts.hpp"
#include "analysis/predict.hpp"
#include "core/text.hpp"
#include "text/strings.hpp"

namespace shardvec {
namespace {

std::string predicted_against_rated(const TargetPrediction& target, std::span<const ItemEvidence> evidence,
                                    const Spread& spread) {
  constexpr size_t kLabelled = 10;
  std::vector<MapPoint> points;
  for (const auto& rated : target.rated) points.push_back({rated.rating, rated.predicted.mean()});
  const auto [least, most] = std::ranges::minmax(points, {}, &MapPoint::x);
  const std::vector<MapPoint> diagonal = {{least.x, least.x}, {most.x, most.x}};
  std::vector<MapPoint> extent = points;
  extent.insert(extent.end(), diagonal.begin(), diagonal.end());
  Chart chart = chart_around(extent, "Rated " + target.name, "Predicted", 520);
  chart.line(diagonal, 6, 0.6);
  std::vector<std::pair<double, size_t>> misses;
  for (size_t i = 0; i < points.size(); ++i) {
    const ItemEvidence& item = evidence[target.rated[i].item];
    const Summary summary = spread.summary(target.rated[i].predicted);
    const size_t colour = item.is_rare ? 1 : 0;
    if (spread.runs > 1)
      chart.line(std::vector<MapPoint>{{points[i].x, summary.low}, {points[i].x, summary.high}}, colour, 0.6);
    chart.dot(points[i], 2.5, colour,
              fmt::format("{}: rated {:.4g}, predicted {:.4g}", item.item, points[i].x, points[i].y));
    misses.emplace_back(-std::abs(points[i].x - points[i].y), i);
  }
  std::ranges::sort(misses);
  misses.resize(std::min(kLabelled, misses.size()));
  for (const auto& miss : misses)
    chart.label(points[miss.second], excerpt(evidence[target.rated[miss.second].item].item));
  return chart.svg("Predicted against rated " + target.name);
}

Method prediction_method(const Prediction& prediction, const Spread& spread, const PredictSettings& settings) {
  Method method = item_method(settings.vectors);
  method.add(
      fmt::format("Ratings were predicted from these vectors by ridge regression ({}; {}), in {}-fold cross-validation "
                  "stratified by "
                  "rating, with the penalty chosen inside each training set by leaving out one item at a time.",
                  cite("hoerl1970"), cite("richie2019"),
                  std::min<size_t>(settings.folds, prediction.targets.front().rated.size())));
  if (std::ranges::any_of(prediction.targets, [](const auto& target) { return target.repeated_rows > 0; })) {
    method.add("Repeated ratings of an item were averaged.");
  }
  if (spread.runs > 1) method.add(fmt::format("Correlations were averaged over {}.", spread.runs_in_words()));
  return method;
}

Json target_json(const TargetPrediction& target, const Spread& spread) {
  const auto [low, high] = correlation_interval(target.r.mean(), target.rated.size());
  Json json = {{"name", target.name}};
  spread.put(json, "r", target.r);
  json["interval"] = std::vector{low, high};
  json["items"] = target.rated.size();
  json["missing"] = target.without_vector + target.without_rating;
  json["without_vector"] = target.without_vector;
  json["without_rating"] = target.without_rating;
  json["unrated_rows"] = target.unrated_rows;
  json["repeated_rows"] = target.repeated_rows;
  spread.put(json, "rmse", target.rmse);
  spread.put(json, "penalty", target.penalty);
  json["fitted"] = json["predictions"] = Json::array();
  return json;
}

}  // namespace

Finding prediction_finding(const Prediction& prediction, const Runs& runs, const PredictSettings& settings) {
  const Spread spread = runs.spread();
  Finding finding("predict", "Predicted ratings", prediction_method(prediction, spread, settings), runs.names, spread);
  ResultTable accuracy(spread.headings({"target", "items", "missing", "rmse", "items_low", "items_high"}, "r"));
  ResultTable predictions(spread.headings({"item", "source", "count", "target"}, "predicted"));
  finding.item_table =
      ResultTable(spread.headings({"item", "source", "count", "target", "fold", "rating"}, "predicted"));
  for (const TargetPrediction& target : prediction.targets) {
    const uint64_t items = target.rated.size();
    const auto [low, high] = correlation_interval(target.r.mean(), items);
    accuracy.add(spread.cells(
        {target.name, items, uint64_t{target.without_vector + target.without_rating}, target.rmse.mean(), low, high},
        target.r));
    finding.headline += fmt::format(
        "{}Out of fold, '{}' is predicted with r = {}; over these {} items its 95% interval is {:.2f} to {:.2f}.",
        finding.headline.empty() ? "" : "\n", target.name, spread.in_words(target.r), format_count(items), low, high);
    Json json = target_json(target, spread);
    const auto add_row = [&](const ItemEvidence& item, const Figure& predicted, const TargetPrediction::Rated* rated) {
      Json& entry = json[rated != nullptr ? "fitted" : "predictions"].emplace_back(item.json());
      std::vector<ResultTable::Cell> cells = item.cells();
      cells.emplace_back(target.name);
      if (rated != nullptr) {
        cells.insert(cells.end(), {uint64_t{rated->fold}, rated->rating});
        entry["fold"] = rated->fold;
        entry["rating"] = rated->rating;
      }
      spread.put(entry, "predicted", predicted);
      (rated != nullptr ? finding.item_table : predictions).add(spread.cells(cells, predicted));
    };
    for (const auto& rated : target.rated) add_row(prediction.evidence[rated.item], rated.predicted, &rated);
    for (size_t i = 0; i < target.new_items.size(); ++i)
      add_row(prediction.new_items()[i], target.new_items[i], nullptr);
    finding.json["targets"].push_back(std::move(json));
    finding.parts.push_back({"Predicted against rated: " + target.name,
                             "Each item is predicted by a model that never saw it. Rare items are orange, the largest "
                             "misses are named, and the line is where the two would be equal.",
                             predicted_against_rated(target, prediction.evidence, spread)});
  }
  finding.parts.push_back({"Accuracy",
                           "items_low and items_high bound r for other items like these, by Fisher's 95% interval.", "",
                           accuracy});
  if (!predictions.empty())
    finding.parts.push_back({"New items", "By a model fitted to all the rated items.", "", predictions});
  finding.main_table = predictions.empty() ? accuracy : predictions;
  return finding;
}

}  // namespace shardvec
