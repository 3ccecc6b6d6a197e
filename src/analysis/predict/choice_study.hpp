// Tables of trials, as the logit takes them. Neither the order of their rows nor that of their options is kept.
#pragma once

#include <map>

#include "analysis/predict/choices.hpp"
#include "analysis/predict/models.hpp"
#include "numerics/choice_folds.hpp"

namespace shardvec {

inline constexpr std::array kChoiceTests = {std::pair(Unseen::trials, "new_trials"),
                                            std::pair(Unseen::items, "new_items")};

class ChoiceStudy {
 public:
  // Counts the trials that it cannot use, and warns of them.
  ChoiceStudy(std::span<const NamedRuns> models, const PredictSettings& settings, const TrialTable& table,
              const TrialTable& new_trials, Resamples resamples, const Hooks& hooks);

  // Its options are in the table's order. It has none if one of them lacks a vector.
  Trial trial_in(const TrialTable& table, size_t row) const;
  // From one of `shared`'s matrices: a row for each of `items`.
  Matrix rows_of(const Matrix& all) const { return compact_rows(take_rows(all, items)); }

  SharedItems shared;
  std::vector<uint32_t> items;  // places in `shared`, one for each spelling that has a vector
  std::map<std::string, uint32_t> subjects;
  std::vector<Trial> trials;
  Json left_out;

 private:
  std::map<std::string, uint32_t> item_named_;
};

}  // namespace shardvec
