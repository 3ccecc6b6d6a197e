#include "analysis/predict.hpp"
#include "api/analysing.hpp"

namespace shardvec::api {

Predictions predict(std::span<const WordVectors> runs, const RatedItems& ratings,
                    std::span<const std::string> new_items, const Settings& settings, const Monitor& monitor) {
  return analyse<PredictSettings>(
      settings, monitor, {{"ratings", !ratings.items.empty()}, {"items", !new_items.empty()}},
      [&](const auto& chosen, const Hooks& hooks) {
        if (chosen.ratings.empty() && !chosen.target.empty()) fail<UsageError>("target {}", kOnlyForFiles);
        Ratings given{"the ratings", ratings.items, {}};
        for (const auto& [name, values] : ratings.targets) given.columns.push_back({name, values});
        const Result result = predict_ratings(runs_of(runs, chosen.vectors.runs), chosen, given,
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

}  // namespace shardvec::api
