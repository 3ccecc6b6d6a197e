// A plot, as marks in the data's own coordinates. Its axes are fitted to the marks when it is drawn.
#pragma once

#include <functional>

#include "numerics/algebra.hpp"
#include "report/spread.hpp"

namespace shardvec {

// A `colour` counts series from 0. A point that is not finite is left out.
struct Chart {
  struct Axis {
    std::string title = {};
    std::vector<std::string> categories = {};  // category i is at i, from the left or the top
    double smallest_step = 0;
  };
  struct Dot {
    Point at;
    double radius;
    size_t colour;
    std::string tooltip;
  };
  struct Line {
    std::vector<Point> points;
    size_t colour;
    double width;
  };
  struct Label {
    Point at;
    std::string text;
  };

  // For points on their first two principal components.
  static Chart plane() { return {{"First component"}, {"Second component"}, 560}; }
  // Adds a category to y, and returns its place.
  double add_row(std::string_view name);
  // The legend and inline SVG, with all text escaped. Nothing if there are no marks.
  std::string html(std::string_view description) const;

  Axis x = {};
  Axis y = {};
  double height = 70;
  std::vector<std::string> legend = {};
  std::vector<Dot> dots = {};
  std::vector<Line> lines = {};
  std::vector<Label> labels = {};  // beside their points, and clear of other marks where they can be
};

// Each row's "item" with its figure `key`, highest first, and its interval as a bar. Of very many, those at the ends.
Chart interval_chart(const Json& rows, const std::string& key, std::string title,
                     const std::function<size_t(const Json& row)>& colour_of);

}  // namespace shardvec
