// How words change from period to period, set against how they differ between runs of one period.
#pragma once

#include "analysis/items/items.hpp"

namespace shardvec {

struct DriftSettings {
  SHARDVEC_SETTING(std::string, words, "", "Follow these words or phrases, one a line",
                   default_is("those that changed most"));
  SHARDVEC_SETTING(uint32_t, top, 20, "List the N words that changed most", short_name('k').range(1));
  SHARDVEC_SETTING(uint32_t, among, 20000, "Align on and rank the words that are in every run's N most frequent",
                   range(2));
  SHARDVEC_SETTING(uint32_t, neighbours, 5, "Neighbours to list for a followed word in each period", range(1, 1000));
  SHARDVEC_SETTING(bool, unlike_settings, false, "Compare periods that were trained with unlike settings");
  SHARDVEC_GROUP(RunsSettings, runs);
};

using Period = NamedRuns;

// Borrows the periods. The kind of spread is that within them.
struct Drift {
  Json words;  // every ranked word, by falling z; the result's JSON has only the first
  Result result;
};

// Holds `among` rows of every run. A file in the settings takes the place of `words`.
Drift measure_drift(std::span<const Period> periods, const DriftSettings& settings, std::vector<std::string> words,
                    const Hooks& hooks);

}  // namespace shardvec
