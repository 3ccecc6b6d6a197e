// Whether a corpus is large enough: how well disjoint parts of it agree, and score, at several sizes.
#pragma once

#include "analysis/eval/benchmarks.hpp"
#include "job/train_settings.hpp"

namespace shardvec {

struct CurveSettings {
  SHARDVEC_SETTING(uint32_t, top, 10, "Neighbours to compare for each word", short_name('k').range(1, 10000));
  SHARDVEC_SETTING(uint32_t, among, 20000, "Take neighbours from the N most frequent words", range(2));
  SHARDVEC_SETTING(uint32_t, limit, 5000, "Measure the N most frequent words", range(1));
  SHARDVEC_SECTION("Scores for each size");
  BenchmarkSettings scores;
  SHARDVEC_DECLARE(options.bind_except(scores, {"encoding"}));
  TrainSettings train;
  SHARDVEC_DECLARE(options.bind_except(train.request.model, {"resamples", "bootstrap"}),
                   options.bind(train.request, {"resample-by"}), options.bind(train.request.run),
                   options.bind_except(train.text, {"min-count", "threads"}));
};

// The inputs are one pack, or text. `options` are bound to the settings.
Result measure_curve(std::span<const std::string> inputs, CurveSettings& settings, const Options& options,
                     const JobHooks& hooks);

}  // namespace shardvec
