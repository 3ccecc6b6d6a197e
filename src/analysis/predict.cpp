#include "analysis/predict.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "analysis/ridge.hpp"
#include "core/error.hpp"
#include "core/text.hpp"

namespace shardvec {
namespace {

constexpr size_t kFewestRatedItems = 6;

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

void predict_in_run(TargetPrediction& target, const ItemVectors& items, const PredictSettings& settings,
                    const std::string& ratings_name, const Hooks& hooks) {
  std::vector<uint32_t> rows;
  std::vector<double> values;
  for (const TargetPrediction::Rated& rated : target.rated) {
    if (!items.evidence[rated.item].has_vector()) continue;
    rows.push_back(static_cast<uint32_t>(rated.item));
    values.push_back(rated.rating);
  }
  if (rows.size() < kFewestRatedItems) {
    fail(
        "{}: only {} items have both a vector and a rating of '{}', and {} are needed; check --column, or add --corpus",
        ratings_name, rows.size(), target.name, kFewestRatedItems);
  }
  if (std::ranges::min(values) == std::ranges::max(values)) {
    fail("{}: every item's '{}' is {}, so there is nothing to predict; choose another --target", ratings_name,
         target.name, values.front());
  }
  const unsigned threads = settings.vectors.runs.threads;
  Matrix matrix = take_rows(items.matrix, rows);
  const std::vector<uint32_t> folds = deal_folds(values, settings.folds, settings.seed);
  const std::vector<double> predicted = predict_out_of_fold(matrix, values, folds, threads, hooks.progress);
  double squares = 0;
  size_t next = 0;
  for (TargetPrediction::Rated& rated : target.rated) {
    const bool is_used = items.evidence[rated.item].has_vector();
    if (is_used && std::isnan(rated.predicted.mean())) rated.fold = folds[next] + 1;
    rated.predicted.add(is_used ? predicted[next++] : std::nan(""));
    if (is_used) squares += std::pow(rated.predicted.values.back() - rated.rating, 2);
  }
  target.r.add(pearson(predicted, values));
  target.rmse.add(std::sqrt(squares / static_cast<double>(values.size())));

  const RidgeModel model = fit_ridge(std::move(matrix), values, threads);
  target.penalty.add(model.penalty);
  size_t row = items.evidence.size() - target.new_items.size();
  for (Figure& figure : target.new_items) {
    figure.add(items.evidence[row].has_vector() ? model.predict(items.matrix.row(row)) : std::nan(""));
    ++row;
  }
}

}  // namespace

Prediction predict_ratings(const Runs& runs, const PredictSettings& settings, Ratings ratings,
                           std::vector<std::string> new_items, const Hooks& hooks) {
  const std::string& encoding = settings.vectors.runs.lists.encoding;
  if (!settings.ratings.empty())
    ratings = read_ratings(settings.ratings, settings.rows, settings.target, encoding, hooks);
  if (!settings.items.empty())
    new_items = read_items(settings.items, {.column = settings.rows.column, .may_lack_column = true}, encoding, hooks);
  if (ratings.columns.empty()) fail<UsageError>("there are no ratings; give some, or name a file in --ratings");
  for (const auto& [name, values] : ratings.columns) {
    if (values.size() == ratings.items.size()) continue;
    fail<UsageError>("'{}' has {} ratings for {} items; give NaN for a missing one", name, values.size(),
                     ratings.items.size());
  }
  std::vector<std::string> items;
  std::vector<size_t> item_of_row;
  std::map<std::string_view, size_t> places;
  for (const std::string& item : ratings.items) {
    const auto [place, is_new] = places.try_emplace(item, items.size());
    if (is_new) items.push_back(item);
    item_of_row.push_back(place->second);
  }
  items.insert(items.end(), new_items.begin(), new_items.end());

  Prediction prediction;
  const auto start = [&](std::span<const ItemEvidence> evidence) {
    for (const Ratings::Column& column : ratings.columns) {
      TargetPrediction& target = prediction.targets.emplace_back(merge_repeats(column, item_of_row, evidence));
      target.new_items.resize(new_items.size());
      if (target.repeated_rows == 0) continue;
      hooks.say(Level::warning, "{}: rows whose '{}' was averaged with an earlier row's for the same item: {}; {}",
                ratings.name, target.name, format_count(target.repeated_rows),
                "if they answer different questions, choose one with --where");
    }
  };
  prediction.evidence =
      for_each_run(runs.series, items, settings.vectors, hooks, [&](const WordSpace&, ItemVectors made) {
        if (prediction.targets.empty()) start(made.evidence);
        for (TargetPrediction& target : prediction.targets) predict_in_run(target, made, settings, ratings.name, hooks);
      });
  for (TargetPrediction& target : prediction.targets) {
    target.without_vector =
        std::erase_if(target.rated, [](const auto& rated) { return std::isnan(rated.predicted.mean()); });
    std::ranges::sort(target.rated, {}, &TargetPrediction::Rated::item);
  }
  return prediction;
}

}  // namespace shardvec
