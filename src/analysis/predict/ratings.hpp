// Predicts people's ratings of items from the items' vectors.
#pragma once

#include "analysis/items/items.hpp"
#include "text/tables/lists.hpp"

namespace shardvec {

struct PredictSettings {
  SHARDVEC_SETTING(std::string, ratings, "", "A table with a column of items and columns of ratings");
  SHARDVEC_SETTING(std::vector<std::string>, target, {}, "A column of ratings to predict", takes("NAME"));
  SHARDVEC_GROUP(RowChoice, rows);
  SHARDVEC_SETTING(std::string, items, "", "Predict these items' ratings too: one a line, or a table");
  SHARDVEC_SETTING(uint32_t, folds, 10, "Folds of the cross-validation", range(2));
  SHARDVEC_SETTING(uint64_t, seed, 1, "Seeds the folds");
  SHARDVEC_GROUP(ItemSettings, vectors);
};

// A file in the settings takes the place of `ratings` or `new_items`.
Result predict_ratings(const Runs& runs, const PredictSettings& settings, Ratings ratings,
                       std::vector<std::string> new_items, const Hooks& hooks);
Result compare_on_ratings(std::span<const NamedRuns> models, const PredictSettings& settings, Ratings ratings,
                          const Hooks& hooks);

}  // namespace shardvec
