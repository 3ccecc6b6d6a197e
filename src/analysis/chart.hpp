// A plot as inline SVG, styled by the page's sheet. It takes data coordinates, and escapes all text.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/stability.hpp"

namespace shardvec {

struct Axis {
  // Round bounds and ticks that hold all the finite values.
  static Axis covering(std::span<const double> values, std::string title, double smallest_step = 0);
  // Category i is at i.
  static Axis of_categories(std::span<const std::string> names, std::string title);

  double low = 0;
  double high = 1;
  std::vector<std::pair<double, std::string>> ticks;
  std::string title;
  bool has_grid = true;
};

class Chart {
 public:
  Chart(Axis x, Axis y, double height);

  // `colour` counts series from 0. A point that is not finite is left out.
  void bar(double x, double y, std::string_view caption);
  void dot(MapPoint point, double radius, size_t colour, std::string_view tooltip);
  void line(std::span<const MapPoint> points, size_t colour, double width);
  // Beside the point, clear of earlier labels and dots if it can be.
  void label(MapPoint point, std::string_view text);

  std::string svg(std::string_view description) const;

 private:
  struct Box {
    double left;
    double top;
    double width;
  };

  MapPoint to_pixels(MapPoint point) const;

  Axis x_;
  Axis y_;
  double height_;
  double left_margin_;
  std::string marks_;
  std::vector<Box> labels_;
  std::vector<Box> dots_;
};

std::string_view series_colour(size_t series);

}  // namespace shardvec
