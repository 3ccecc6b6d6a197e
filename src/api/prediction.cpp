#include "shardvec/prediction.hpp"

#include "analysis/predict/choices.hpp"
#include "api/analysing.hpp"

namespace shardvec::api {
namespace {

Ratings ratings_of(const RatedItems& ratings, const PredictSettings& chosen) {
  if (chosen.ratings.empty() && !chosen.target.empty()) fail<UsageError>("target {}", kOnlyForFiles);
  Ratings given{"the ratings", ratings.items, {}};
  for (const auto& [name, values] : ratings.targets) given.columns.push_back({name, values});
  return given;
}

TrialTable table_of(const Trials& trials, std::string name) {
  TrialTable table{std::move(name), {}, trials.chosen, trials.subjects};
  for (const auto& [heading, items] : trials.options) table.options.push_back({heading, items});
  return table;
}

template <class Work>
auto analyse_choices(const Trials& trials, const Trials& new_trials, const Settings& settings, const Monitor& monitor,
                     Work work) {
  return analyse<ChoiceSettings>(settings, monitor,
                                 {{"choices", !trials.options.empty()}, {"trials", !new_trials.options.empty()}},
                                 [&](const ChoiceSettings& chosen, const Hooks& hooks) {
                                   constexpr std::string_view kWhy = "is for a table in a file";
                                   if (chosen.choices.empty()) refuse_unused(chosen.common.rows, settings, kWhy);
                                   if (chosen.choices.empty() && chosen.trials.empty())
                                     refuse_unused(chosen.columns, settings, kWhy);
                                   return work(chosen, table_of(trials, "the trials"), hooks);
                                 });
}

ChoiceTest test_of(const Json& test) {
  return {test["trials"], test["chance"], estimate_of(test, "accuracy"), estimate_of(test, "log_loss")};
}

std::vector<NamedRuns> models_of(const std::vector<NamedModel>& models, const PredictSettings& chosen) {
  std::vector<NamedRuns> all;
  for (const auto& [name, runs] : models) all.push_back({name, runs_of(runs, chosen.vectors.runs, name + " run")});
  return all;
}

ModelComparison comparison_of(const Result& result) {
  ModelComparison found{{}, forms_of(result)};
  for (const Json& row : result.json["differences"]) {
    found.differences.push_back(
        {row["target"], row["measure"], row["model"], row["against"], row["difference"], row["low"], row["high"]});
  }
  return found;
}

}  // namespace

Predictions predict(std::span<const WordVectors> runs, const RatedItems& ratings,
                    std::span<const std::string> new_items, const Settings& settings, const Monitor& monitor) {
  return analyse<PredictSettings>(
      settings, monitor, {{"ratings", !ratings.items.empty()}, {"items", !new_items.empty()}},
      [&](const auto& chosen, const Hooks& hooks) {
        const Result result = predict_ratings(runs_of(runs, chosen.vectors.runs), chosen, ratings_of(ratings, chosen),
                                              {new_items.begin(), new_items.end()}, hooks);
        Predictions found{{}, forms_of(result)};
        for (const Json& target : result.json["targets"]) {
          found.targets.push_back({target["name"], estimate_of(target, "r"), target["items"], target["missing"], {}});
          for (const Json& row : target["predictions"])
            found.targets.back().predictions.push_back(estimate_of(row, "predicted"));
        }
        return found;
      });
}

ChoicePredictions predict_choices(std::span<const WordVectors> runs, const Trials& trials, const Trials& new_trials,
                                  const Settings& settings, const Monitor& monitor) {
  const Result result = analyse_choices(
      trials, new_trials, settings, monitor, [&](const auto& chosen, const TrialTable& table, const Hooks& hooks) {
        return shardvec::predict_choices(runs_of(runs, chosen.common.vectors.runs), chosen, table,
                                         table_of(new_trials, "the new trials"), hooks);
      });
  const Json& choices = result.json["choices"];
  ChoicePredictions found{test_of(choices["new_trials"]), test_of(choices["new_items"]), {}, {}, forms_of(result)};
  for (const Json& row : choices["utilities"]) found.utilities.emplace_back(row["item"], estimate_of(row, "utility"));
  if (!new_trials.options.empty()) found.probabilities.resize(new_trials.options[0].items.size());
  for (const Json& row : choices["predictions"]) {
    const size_t trial = row["trial"];
    if (trial > found.probabilities.size()) found.probabilities.resize(trial);
    found.probabilities[trial - 1].push_back(estimate_of(row, "probability"));
  }
  return found;
}

ModelComparison compare_on_ratings(const std::vector<NamedModel>& models, const RatedItems& ratings,
                                   const Settings& settings, const Monitor& monitor) {
  return analyse<PredictSettings>(
      settings, monitor, {{"ratings", !ratings.items.empty()}}, [&](const auto& chosen, const Hooks& hooks) {
        return comparison_of(
            shardvec::compare_on_ratings(models_of(models, chosen), chosen, ratings_of(ratings, chosen), hooks));
      });
}

ModelComparison compare_on_choices(const std::vector<NamedModel>& models, const Trials& trials,
                                   const Settings& settings, const Monitor& monitor) {
  return analyse_choices(
      trials, {}, settings, monitor, [&](const auto& chosen, const TrialTable& table, const Hooks& hooks) {
        return comparison_of(shardvec::compare_on_choices(models_of(models, chosen.common), chosen, table, hooks));
      });
}

}  // namespace shardvec::api
