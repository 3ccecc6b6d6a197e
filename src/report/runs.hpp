// The vectors that a result is made from.
#pragma once

#include "report/spread.hpp"
#include "vectors/word_space.hpp"

namespace shardvec {

// Vectors that are to be rotated keep all their tables, and may be the base itself.
enum class RunsFor { measuring, rotating };

struct Runs {
  // `known` has each run's name, and whatever else is known before it is opened. Refuses context vectors among
  // several runs, and the same run twice: at once where that is known, and otherwise when the second is opened.
  static Runs of(std::vector<Provenance> known, std::function<WordSpace(size_t)> open,
                 std::optional<SpreadKind> kind = {}, RunsFor use = RunsFor::measuring);
  // One run that is open already, and is borrowed.
  static Runs of(const WordSpace& space);

  // Once they have been opened. Only a lone run's resamples are used.
  Spread spread() const {
    const size_t resamples = provenances->size() == 1 ? provenances->front().resamples : 0;
    return resamples > 0 ? Spread::of_resamples(resamples) : Spread{kind, series.count};
  }

  RunSeries series;
  std::vector<std::string> names;
  SpreadKind kind = SpreadKind::unknown;
  // Whole once the runs have been opened.
  std::shared_ptr<std::vector<Provenance>> provenances = std::make_shared<std::vector<Provenance>>();
};

// A period, or one of several models.
struct NamedRuns {
  std::string name;
  Runs runs;
};

// Only for a result, so it opens none.
Runs all_runs(std::span<const NamedRuns> named);

bool is_context(const Provenance& provenance);
SpreadKind spread_kind_of(std::span<const Json> reports);

}  // namespace shardvec
