#include "analysis/predict/ratings.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "analysis/predict/models.hpp"
#include "core/error.hpp"
#include "core/text.hpp"
#include "numerics/ridge.hpp"

namespace shardvec {
namespace {

constexpr size_t kFewestRatedItems = 6;

struct TargetPrediction {
  struct Rated {
    size_t item;  // its place in the evidence
    double rating;
    uint32_t fold;  // in the first run that has it
    Figure predicted;
  };

  std::string name;
  Figure r = Figure::within(-1, 1);
  Figure rmse = {{}, 0};
  Figure penalty = {{}, 0};
  std::vector<Rated> rated = {};  // each item once, if it has a rating
  std::vector<Figure> new_items = {};
  size_t without_rating = 0;  // items
  size_t unrated_rows = 0;
  size_t repeated_rows = 0;
};

// Items that the vectors spell alike are one item, with the mean of their ratings, so none is in two folds. They are
// taken in the order of their spellings, so that the order of the rows changes nothing.
TargetPrediction merge_repeats(const Ratings::Column& column, std::span<const size_t> item_of_row,
                               std::span<const ItemEvidence> evidence) {
  struct Tally {
    size_t item;
    double sum = 0;
    size_t rows = 0;
  };
  TargetPrediction target{column.name};
  std::map<std::string_view, Tally> tallies;
  for (size_t row = 0; row < item_of_row.size(); ++row) {
    const size_t item = item_of_row[row];
    Tally& tally = tallies.try_emplace(evidence[item].spelling, Tally{item}).first->second;
    if (!std::isfinite(column.values[row])) {
      ++target.unrated_rows;
      continue;
    }
    tally.sum += column.values[row];
    if (tally.rows++ > 0) ++target.repeated_rows;
  }
  for (const auto& [spelling, tally] : tallies) {
    if (tally.rows == 0) ++target.without_rating;
    if (tally.rows > 0) target.rated.push_back({tally.item, tally.sum / static_cast<double>(tally.rows), 0, {}});
  }
  return target;
}

// The items that have a vector, and their ratings.
std::pair<std::vector<uint32_t>, std::vector<double>> usable_ratings(const TargetPrediction& target,
                                                                     std::span<const ItemEvidence> evidence) {
  std::vector<uint32_t> rows;
  std::vector<double> values;
  for (const TargetPrediction::Rated& rated : target.rated) {
    if (!evidence[rated.item].has_vector()) continue;
    rows.push_back(static_cast<uint32_t>(rated.item));
    values.push_back(rated.rating);
  }
  return {rows, values};
}

void require_ratings(std::span<const double> values, const TargetPrediction& target, const std::string& ratings_name) {
  if (values.size() < kFewestRatedItems) {
    fail(
        "{}: only {} items have both a vector and a rating of '{}', and {} are needed; check ⟦column⟧, or add ⟦corpus⟧",
        ratings_name, values.size(), target.name, kFewestRatedItems);
  }
  if (std::ranges::min(values) == std::ranges::max(values)) {
    fail("{}: every item's '{}' is {}, so there is nothing to predict; choose another ⟦target⟧", ratings_name,
         target.name, values.front());
  }
}

void add_nothing(TargetPrediction& target) {
  for (Figure* figure : {&target.r, &target.rmse, &target.penalty}) figure->add(std::nan(""));
  for (TargetPrediction::Rated& rated : target.rated) rated.predicted.add(std::nan(""));
  for (Figure& figure : target.new_items) figure.add(std::nan(""));
}

void predict_in_run(TargetPrediction& target, const WordSpace& run, const ItemVectors& items,
                    const PredictSettings& settings, const std::string& ratings_name, const Hooks& hooks) {
  const auto [rows, values] = usable_ratings(target, items.evidence);
  if (run.resample() && (rows.size() < kFewestRatedItems || std::ranges::min(values) == std::ranges::max(values)))
    return add_nothing(target);
  require_ratings(values, target, ratings_name);
  const unsigned threads = settings.vectors.runs.threads;
  Matrix matrix = take_rows(items.matrix, rows);
  const std::vector<uint32_t> folds = deal_folds(values, settings.folds, settings.seed);
  const auto [predicted, r, standardized] = predict_out_of_fold(matrix, values, folds, threads, hooks.progress);
  double squares = 0;
  size_t next = 0;
  for (TargetPrediction::Rated& rated : target.rated) {
    const bool is_used = items.evidence[rated.item].has_vector();
    if (is_used && std::isnan(rated.predicted.mean())) rated.fold = folds[next] + 1;
    rated.predicted.add(is_used ? predicted[next++] : std::nan(""));
    if (is_used) squares += std::pow(rated.predicted.values.back() - rated.rating, 2);
  }
  target.r.add(r);
  target.rmse.add(std::sqrt(squares / static_cast<double>(values.size())));

  const RidgeModel model = fit_ridge(std::move(matrix), values, threads);
  target.penalty.add(model.penalty);
  size_t row = items.evidence.size() - target.new_items.size();
  for (Figure& figure : target.new_items) {
    figure.add(items.evidence[row].has_vector() ? model.predict(items.matrix.row(row)) : std::nan(""));
    ++row;
  }
}

Json target_json(const TargetPrediction& target, std::span<const ItemEvidence> evidence, const Spread& spread) {
  std::map<size_t, Json> in_order;
  for (const auto& [item, rating, fold, predicted] : target.rated) {
    if (std::isnan(predicted.mean())) continue;
    Json& row = in_order[item] = evidence[item].json();
    row.update({{"fold", fold}, {"rating", rating}});
    spread.put(row, "predicted", predicted);
  }
  const size_t without_vector = target.rated.size() - in_order.size();
  Json json = {{"name", target.name}};
  spread.put(json, "r", target.r);
  json.update({{"interval", correlation_interval(json["r"], in_order.size())},
               {"items", in_order.size()},
               {"missing", without_vector + target.without_rating},
               {"without_vector", without_vector},
               {"without_rating", target.without_rating},
               {"unrated_rows", target.unrated_rows},
               {"repeated_rows", target.repeated_rows}});
  spread.put(json, "rmse", target.rmse);
  spread.put(json, "penalty", target.penalty);
  json["fitted"] = json["predictions"] = Json::array();
  for (auto& entry : in_order) json["fitted"].push_back(std::move(entry.second));
  size_t item = evidence.size() - target.new_items.size();
  for (const Figure& figure : target.new_items)
    spread.put(json["predictions"].emplace_back(evidence[item++].json()), "predicted", figure);
  return json;
}

Chart predicted_against_rated(const Json& fitted, const std::string& target) {
  constexpr size_t kLabelled = 10;
  Chart chart{{"Rated " + target}, {"Predicted"}, 520};
  for (const Json& row : fitted) {
    const Stated predicted = figure_in(row, "predicted");
    const Point at = {row["rating"], predicted.centre};
    const auto item = row["item"].get<std::string>();
    chart.lines.push_back({{{at.x, predicted.from()}, {at.x, predicted.to()}}, rarity_colour(row), 0.6});
    chart.dots.push_back(
        {at, 2.5, rarity_colour(row), fmt::format("{}: rated {:.4g}, predicted {:.4g}", item, at.x, at.y)});
    chart.labels.push_back({at, item});
  }
  const auto [least, most] = std::ranges::minmax(chart.dots, {}, [](const Chart::Dot& dot) { return dot.at.x; });
  chart.lines.push_back({{{least.at.x, least.at.x}, {most.at.x, most.at.x}}, 6, 0.6});
  std::ranges::sort(chart.labels, {}, [](const Chart::Label& label) { return -std::abs(label.at.x - label.at.y); });
  chart.labels.resize(std::min(kLabelled, chart.labels.size()));
  return chart;
}

Method rating_method(std::span<const TargetPrediction> targets, size_t items, const PredictSettings& settings) {
  Method method = item_method(settings.vectors);
  method.add(fmt::format(
      "Ratings were predicted from these vectors by ridge regression ({}; {}), in {}-fold cross-validation stratified "
      "by rating, with the penalty chosen inside each training set by leaving out one item at a time.",
      cite("hoerl1970"), cite("richie2019"), std::min<size_t>(settings.folds, items)));
  if (std::ranges::any_of(targets, &TargetPrediction::repeated_rows))
    method.add("Repeated ratings of an item were averaged.");
  return method;
}

Result prediction_result(std::span<const TargetPrediction> targets, std::span<const ItemEvidence> evidence,
                         const Runs& runs, const PredictSettings& settings) {
  const Spread spread = runs.spread();
  Json rows;
  for (const TargetPrediction& target : targets) rows.push_back(target_json(target, evidence, spread));
  Method method = rating_method(targets, rows[0]["fitted"].size(), settings);
  method.add(
      "Each fold's predictions were standardised before they were correlated with the ratings, and the 95% interval "
      "over items was Fisher's at twice the variance.");

  Result result("predict", "Predicted ratings", runs, method, spread);
  for (size_t i = 0; i < targets.size(); ++i) {
    result.headline += fmt::format(
        "{}Out of fold, '{}' is predicted with r = {}; over the choice of these {} items, its 95% interval is {:.2f} "
        "to "
        "{:.2f}.",
        i == 0 ? "" : "\n", targets[i].name, spread.in_words(targets[i].r), format_count(rows[i]["items"]),
        number_or_nan(rows[i]["interval"][0]), number_or_nan(rows[i]["interval"][1]));
    result.parts.push_back({"Predicted against rated: " + targets[i].name,
                            "Each item is predicted by a model that never saw it. Rare items are orange, the largest "
                            "misses are named, and the line is where the two would be equal.",
                            {},
                            predicted_against_rated(rows[i]["fitted"], targets[i].name)});
  }
  const ResultColumns accuracy = {{"target", "name"},          "items", "missing", "rmse", {"items_low", "interval/0"},
                                  {"items_high", "interval/1"}};
  result.parts.push_back({"Accuracy",
                          "items_low and items_high are the 95% interval of r for other items like these.",
                          {rows, spread.columns(accuracy, "r")}});
  const ResultColumn target("target", "../name");
  const ResultTable predictions(rows, spread.columns({"item", "source", "count", target}, "predicted"), "predictions");
  if (!predictions.empty())
    result.parts.push_back({"New items", "By a model fitted to all the rated items.", predictions});
  result.main_table = result.parts.back().table;
  result.item_table = {rows, spread.columns({"item", "source", "count", target, "fold", "rating"}, "predicted"),
                       "fitted"};
  result.json["targets"] = std::move(rows);
  return result;
}

// The file's ratings, or else those given, with each way of writing an item listed once.
struct RatedRows {
  RatedRows(Ratings given, const PredictSettings& settings, const Hooks& hooks) : ratings(std::move(given)) {
    if (!settings.ratings.empty())
      ratings =
          read_ratings(settings.ratings, settings.rows, settings.target, settings.vectors.runs.lists.encoding, hooks);
    if (ratings.columns.empty()) fail<UsageError>("there are no ratings; give some, or name a file in ⟦ratings⟧");
    for (const auto& [name, values] : ratings.columns) {
      if (values.size() == ratings.items.size()) continue;
      fail<UsageError>("'{}' has {} ratings for {} items; give NaN for a missing one", name, values.size(),
                       ratings.items.size());
    }
    std::map<std::string_view, size_t> places;
    for (const std::string& item : ratings.items) {
      const auto [place, is_new] = places.try_emplace(item, items.size());
      if (is_new) items.push_back(item);
      item_of_row.push_back(place->second);
    }
  }

  std::vector<TargetPrediction> targets(std::span<const ItemEvidence> evidence, size_t new_items,
                                        const Hooks& hooks) const {
    std::vector<TargetPrediction> all;
    for (const Ratings::Column& column : ratings.columns) {
      TargetPrediction& target = all.emplace_back(merge_repeats(column, item_of_row, evidence));
      target.new_items.resize(new_items);
      if (target.repeated_rows == 0) continue;
      hooks.say(Level::warning, "{}: rows whose '{}' was averaged with an earlier row's for the same item: {}; {}",
                ratings.name, target.name, format_count(target.repeated_rows),
                "if they answer different questions, choose one with ⟦where⟧");
    }
    return all;
  }

  Ratings ratings;
  std::vector<std::string> items;
  std::vector<size_t> item_of_row;
};

}  // namespace

Result predict_ratings(const Runs& runs, const PredictSettings& settings, Ratings ratings,
                       std::vector<std::string> new_items, const Hooks& hooks) {
  const RatedRows rated(std::move(ratings), settings, hooks);
  if (!settings.items.empty()) {
    new_items = read_items(settings.items, {.column = settings.rows.column, .may_lack_column = true},
                           settings.vectors.runs.lists.encoding, hooks);
  }
  std::vector<std::string> items = rated.items;
  items.insert(items.end(), new_items.begin(), new_items.end());
  std::vector<TargetPrediction> targets;
  const auto evidence =
      for_each_run(runs.series, items, settings.vectors, hooks, [&](const WordSpace& run, ItemVectors made) {
        if (targets.empty()) targets = rated.targets(made.evidence, new_items.size(), hooks);
        for (TargetPrediction& target : targets) predict_in_run(target, run, made, settings, rated.ratings.name, hooks);
      });
  return prediction_result(targets, evidence, runs, settings);
}

Result compare_on_ratings(std::span<const NamedRuns> models, const PredictSettings& settings, Ratings ratings,
                          const Hooks& hooks) {
  require_rivals(models);
  if (!settings.items.empty()) fail<UsageError>("⟦items⟧ is for one model; leave it out of a comparison");
  const RatedRows rated(std::move(ratings), settings, hooks);
  const SharedItems shared = share_items(models, rated.items, settings.vectors, Resamples::skipped, hooks);
  const std::vector<TargetPrediction> targets = rated.targets(shared.evidence, 0, hooks);
  std::set<uint32_t> used;
  for (const TargetPrediction& target : targets) {
    const auto [rows, values] = usable_ratings(target, shared.evidence);
    require_ratings(values, target, rated.ratings.name);
    used.insert(rows.begin(), rows.end());
  }
  const auto score = [&](const Matrix& all) {
    RunScores scores;
    for (const TargetPrediction& target : targets) {
      const auto [rows, values] = usable_ratings(target, shared.evidence);
      const OutOfFold found =
          predict_out_of_fold(take_rows(all, rows), values, deal_folds(values, settings.folds, settings.seed),
                              settings.vectors.runs.threads, hooks.progress);
      scores.push_back({target.name, "r", correlation_parts(found.standardized, values)});
    }
    return scores;
  };
  return side_by_side(models, shared, rating_method(targets, used.size(), settings),
                      format_count(used.size()) + " items", score);
}

}  // namespace shardvec
