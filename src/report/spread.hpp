// A figure's spread over several runs, and the one way in which results give it.
#pragma once

#include <limits>

#include <cmath>
#include "numerics/statistics.hpp"
#include "report/method.hpp"
#include "report/result_table.hpp"

namespace shardvec {

// What makes the runs differ.
enum class SpreadKind { seeds, bootstrap, settings, corpora, unknown, resamples };
// In the enumerators' order, but for the last, which only a model can claim.
const std::vector<std::string>& spread_kind_names();

// One value for each run, or for the whole corpus and then each resample; NaN where there is none.
struct Figure {
  static Figure within(double lowest, double highest) { return {{}, lowest, highest}; }
  void add(double value) { values.push_back(value); }
  double mean() const;

  std::vector<double> values = {};
  double lowest = -std::numeric_limits<double>::infinity();
  double highest = std::numeric_limits<double>::infinity();
  // An effect size is divided by its items' own spread, which grows in a half. So the halves' sd alone is too small,
  // and half the square of their shift from the whole is added to their variance.
  bool is_standardized = false;
};

// A figure as results give it. Only resamples give a 95% interval; bootstrap runs give a rough band in its place.
struct Stated {
  // For a chart: the interval, or else the range.
  double from() const { return std::isnan(low) ? least : low; }
  double to() const { return std::isnan(high) ? most : high; }

  double centre;  // the mean of the runs, or the whole corpus's
  double deviation;
  double low;
  double high;
  double least;
  double most;
  size_t known;  // the runs or resamples that have a value
};

// How figures are shown. With one run a figure is its value alone.
struct Spread {
  static Spread of_resamples(size_t count) { return {SpreadKind::resamples, count + 1}; }

  // What many halves lack rests on a document or two, and those that have it would show only training noise.
  static bool are_enough(size_t known, size_t resamples) { return known >= 2 && 10 * known >= 9 * resamples; }

  bool has_intervals() const { return kind == SpreadKind::resamples && runs > 1; }
  Json name() const;
  Stated state(const Figure& figure) const;
  // As `key` and `key_spread`.
  void put(Json& object, const std::string& key, const Figure& figure) const;
  // The columns of a figure that `put` has written, between others.
  ResultColumns columns(ResultColumns before, const std::string& key, const ResultColumns& after = {}) const;
  // "0.62 (range 0.61 to 0.64 over 3 seeds)", or "0.62 (95% interval 0.55 to 0.69)"
  std::string in_words(const Figure& figure, int decimals = 2) const;
  // "3 seeds"
  std::string runs_in_words() const;
  // What the sd and the interval or range mean.
  std::string explanation() const;
  // Adds that to the methods.
  Method described(Method method) const;

  SpreadKind kind = SpreadKind::unknown;
  size_t runs = 1;
};

// What Spread::put has written.
Stated figure_in(const Json& object, const std::string& key);

}  // namespace shardvec
