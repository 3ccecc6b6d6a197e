// Models side by side: the items that they share, and the paired differences of their scores.
#pragma once

#include "analysis/items/items.hpp"

namespace shardvec {

struct SharedItems {
  // The first run's. Items that any run spells alike have one spelling, and a vector only if every run has them all.
  std::vector<ItemEvidence> evidence;
  std::vector<std::vector<Matrix>> rows;  // for each model, those of each run and then of each resample
};

SharedItems share_items(std::span<const NamedRuns> models, std::span<const std::string> items,
                        const ItemSettings& settings, Resamples resamples, const Hooks& hooks);

// A cross-validated figure, as the mean of a part for each item or trial that was tested.
struct Score {
  std::string target;
  std::string measure;
  std::vector<double> parts;
  std::vector<SampleUnits> groupings = {};
};

using RunScores = std::vector<Score>;

// Each score, averaged over the runs.
RunScores mean_scores(std::span<const RunScores> runs);

// Throws a UsageError unless there are two or more, each with a name of its own.
void require_rivals(std::span<const NamedRuns> models);

// `score` must test the same things in the same order, whatever the rows. `what` is "120 items" or the like.
Result side_by_side(std::span<const NamedRuns> models, const SharedItems& items, Method method, std::string_view what,
                    const std::function<RunScores(const Matrix& rows)>& score);

}  // namespace shardvec
