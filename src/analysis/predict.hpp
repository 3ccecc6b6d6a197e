// Predicts people's ratings of items from the items' vectors.
#pragma once

#include "analysis/finding.hpp"
#include "analysis/items.hpp"
#include "text/tables/lists.hpp"

namespace shardvec {

struct PredictSettings {
  SHARDVEC_SETTING(std::string, ratings, "", "A table with a column of items and columns of ratings", required());
  SHARDVEC_SETTING(std::vector<std::string>, target, {}, "A column of ratings to predict", takes("NAME").required());
  SHARDVEC_GROUP(RowChoice, rows);
  SHARDVEC_SETTING(std::string, items, "", "Predict these items' ratings too: one a line, or a table");
  SHARDVEC_SETTING(uint32_t, folds, 10, "Folds of the cross-validation", range(2));
  SHARDVEC_SETTING(uint64_t, seed, 1, "Seeds the folds");
  SHARDVEC_GROUP(ItemSettings, vectors);

  std::vector<std::string> paths() const { return {ratings, items, vectors.corpus}; }
};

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
  std::vector<Rated> rated = {};  // each item once, if it has a rating and a vector
  std::vector<Figure> new_items = {};
  size_t without_rating = 0;  // items
  size_t without_vector = 0;
  size_t unrated_rows = 0;
  size_t repeated_rows = 0;
};

struct Prediction {
  std::span<const ItemEvidence> new_items() const { return std::span(evidence).last(targets.front().new_items.size()); }

  std::vector<ItemEvidence> evidence;  // the distinct items of the ratings, then the new ones
  std::vector<TargetPrediction> targets;
};

// A file in the settings takes the place of `ratings` or `new_items`.
Prediction predict_ratings(const Runs& runs, const PredictSettings& settings, Ratings ratings,
                           std::vector<std::string> new_items, const Hooks& hooks);

Finding prediction_finding(const Prediction& prediction, const Runs& runs, const PredictSettings& settings);

}  // namespace shardvec
