// Predicting choices, and setting models side by side. findings.hpp has the prediction of ratings.
#pragma once

#include "shardvec/findings.hpp"

namespace shardvec::api {

// A table, column by column. An empty cell is a missing value.
struct Trials {
  std::vector<NamedItems> options = {};    // two columns or more, each with an item for every trial
  std::vector<std::string> chosen = {};    // the item, its column's name, or its position from "1"; none for new trials
  std::vector<std::string> subjects = {};  // none, for one taste
};

struct ChoiceTest {
  std::size_t trials;  // that were tested
  double chance;
  Estimate accuracy;
  Estimate log_loss;
};

struct ChoicePredictions {
  ChoiceTest new_trials;
  ChoiceTest new_items;
  std::vector<std::pair<std::string, Estimate>> utilities;
  std::vector<std::vector<Estimate>> probabilities;  // for each new trial, those of its cells that are not empty
  Forms forms;
};

ChoicePredictions predict_choices(std::span<const WordVectors> runs, const Trials& trials,
                                  const Trials& new_trials = {}, const Settings& settings = {},
                                  const Monitor& monitor = {});

using NamedModel = PeriodRuns;

// `model` less `against`, with its 95% interval.
struct ModelDifference {
  std::string target;   // a name of ratings; or "new_trials" or "new_items"
  std::string measure;  // "r"; or "accuracy" or "log_loss"
  std::string model;
  std::string against;
  double difference;
  double low;
  double high;
};

struct ModelComparison {
  std::vector<ModelDifference> differences;
  Forms forms;
};

// They take the settings of `predict` and of `predict_choices`.
ModelComparison compare_on_ratings(const std::vector<NamedModel>& models, const RatedItems& ratings,
                                   const Settings& settings = {}, const Monitor& monitor = {});
ModelComparison compare_on_choices(const std::vector<NamedModel>& models, const Trials& trials,
                                   const Settings& settings = {}, const Monitor& monitor = {});

}  // namespace shardvec::api
