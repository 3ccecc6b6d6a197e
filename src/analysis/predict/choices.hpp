// Predicts which of several items people choose, from the items' vectors.
#pragma once

#include "analysis/predict/ratings.hpp"
#include "text/tables/trials.hpp"

namespace shardvec {

struct ChoiceSettings {
  SHARDVEC_SETTING(std::string, choices, "", "A table of trials, in each of which one option was chosen",
                   excludes("ratings").excludes("target").excludes("items").excludes("column"));
  SHARDVEC_GROUP(TrialColumns, columns);
  SHARDVEC_SETTING(std::string, trials, "",
                   "Give probabilities for these new trials, which have the same columns of options");
  PredictSettings common;
  SHARDVEC_DECLARE(options.bind_except(common, {"ratings", "target", "items", "column"}));
};

// A file in the settings takes the place of `table` or `new_trials`.
Result predict_choices(const Runs& runs, const ChoiceSettings& settings, TrialTable table, TrialTable new_trials,
                       const Hooks& hooks);
Result compare_on_choices(std::span<const NamedRuns> models, const ChoiceSettings& settings, TrialTable table,
                          const Hooks& hooks);

}  // namespace shardvec
