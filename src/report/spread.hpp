// A figure's spread over several runs, and the one way in which results give it.
#pragma once

#include <limits>

#include "numerics/statistics.hpp"
#include "report/result_table.hpp"

namespace shardvec {

// What makes the runs differ.
enum class SpreadKind { seeds, bootstrap, settings, corpora, unknown };

// In the enumerators' order.
const std::vector<std::string>& spread_kind_names();

// One value for each run; NaN where a run has none.
struct Figure {
  static Figure within(double lowest, double highest) { return {{}, lowest, highest}; }
  void add(double value) { values.push_back(value); }
  double mean() const;

  std::vector<double> values = {};
  double lowest = -std::numeric_limits<double>::infinity();
  double highest = std::numeric_limits<double>::infinity();
};

// How figures are shown. With one run a figure is its value alone.
struct Spread {
  // Over bootstrap samples the sd is itself a standard error, so more runs do not narrow the interval.
  Summary summary(const Figure& figure) const;

  // As `key` and `key_spread`.
  void put(Json& object, const std::string& key, const Figure& figure) const;
  // The columns of a figure that `put` has written, between others.
  ResultColumns columns(ResultColumns before, const std::string& key, const ResultColumns& after = {}) const;
  // "0.62 (range 0.61 to 0.64 over 3 seeds)"
  std::string in_words(const Figure& figure, int decimals = 2) const;
  // "3 seeds"
  std::string runs_in_words() const;
  // What the sd and the interval mean.
  std::string explanation() const;

  SpreadKind kind = SpreadKind::unknown;
  size_t runs = 1;
};

// What Spread::put has written.
Summary figure_in(const Json& object, const std::string& key);

}  // namespace shardvec
