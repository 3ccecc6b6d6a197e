// The vectors that a result is made from.
#pragma once

#include "core/file.hpp"
#include "report/spread.hpp"
#include "vectors/word_space.hpp"

namespace shardvec {

struct Runs {
  // One run that is open already, and is borrowed.
  static Runs of(const WordSpace& space);
  Spread spread() const { return {kind, series.count}; }

  RunSeries series;
  std::vector<std::string> names;
  SpreadKind kind = SpreadKind::unknown;
};

// NAME.json beside NAME.bin, or the report.json in one of a sweep's folders. Empty if there is none.
Path report_path_beside(const Path& vectors);

}  // namespace shardvec
