#include "analysis/chart.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "analysis/result_table.hpp"

namespace shardvec {
namespace {

constexpr double kWidth = 820;
constexpr double kTopMargin = 14;
constexpr double kRightMargin = 30;
constexpr double kBottomMargin = 48;
constexpr double kLetterWidth = 7;
constexpr double kLineHeight = 13;

bool is_finite(MapPoint point) { return std::isfinite(point.x) && std::isfinite(point.y); }

double width_of(std::string_view text) { return kLetterWidth * static_cast<double>(text.size()); }

std::string text_at(double x, double y, std::string_view anchor, std::string_view text) {
  return fmt::format(R"(<text x="{:.1f}" y="{:.1f}" text-anchor="{}">{}</text>)", x, y, anchor, escape_html(text));
}

std::string grid_line(MapPoint from, MapPoint to) {
  return fmt::format(R"(<path class="grid" d="M{:.1f} {:.1f}L{:.1f} {:.1f}"/>)", from.x, from.y, to.x, to.y);
}

}  // namespace

Axis Axis::covering(std::span<const double> values, std::string title, double smallest_step) {
  std::vector<double> finite(values.begin(), values.end());
  std::erase_if(finite, [](double value) { return !(std::abs(value) < 1e12); });
  if (finite.empty()) finite = {0, 1};
  const auto [least, most] = std::ranges::minmax(finite);
  const double wanted = std::max({(most - least) / 7, smallest_step, 1e-3});
  const double scale = std::pow(10, std::floor(std::log10(wanted)));
  double step = 10 * scale;
  for (const double factor : {5, 2, 1}) step = factor * scale >= wanted ? factor * scale : step;

  const auto first = static_cast<int64_t>(std::floor(least / step));
  const auto last = std::max(first + 1, static_cast<int64_t>(std::ceil(most / step)));
  Axis axis{static_cast<double>(first) * step, static_cast<double>(last) * step, {}, std::move(title)};
  for (int64_t tick = first; tick <= last; ++tick) {
    const double value = static_cast<double>(tick) * step;
    axis.ticks.emplace_back(value, fmt::format("{:g}", value));
  }
  return axis;
}

Axis Axis::of_categories(std::span<const std::string> names, std::string title) {
  Axis axis{-0.5, static_cast<double>(names.size()) - 0.5, {}, std::move(title), false};
  for (const std::string& name : names) axis.ticks.emplace_back(static_cast<double>(axis.ticks.size()), name);
  return axis;
}

Chart::Chart(Axis x, Axis y, double height) : x_(std::move(x)), y_(std::move(y)), height_(height), left_margin_(64) {
  for (const auto& tick : y_.ticks) left_margin_ = std::clamp(width_of(tick.second) + 16, left_margin_, kWidth / 2);
}

MapPoint Chart::to_pixels(MapPoint point) const {
  return {left_margin_ + (point.x - x_.low) / (x_.high - x_.low) * (kWidth - left_margin_ - kRightMargin),
          kTopMargin + (y_.high - point.y) / (y_.high - y_.low) * (height_ - kTopMargin - kBottomMargin)};
}

void Chart::bar(double x, double y, std::string_view caption) {
  const MapPoint top_left = to_pixels({x - 0.35, y});
  const MapPoint bottom_right = to_pixels({x + 0.35, y_.low});
  marks_ += fmt::format(R"(<rect x="{:.1f}" y="{:.1f}" width="{:.1f}" height="{:.1f}" fill="{}"/>)", top_left.x,
                        top_left.y, bottom_right.x - top_left.x, bottom_right.y - top_left.y, series_colour(0));
  marks_ += text_at(to_pixels({x, y}).x, top_left.y - 4, "middle", caption);
}

void Chart::dot(MapPoint point, double radius, size_t colour, std::string_view tooltip) {
  if (!is_finite(point)) return;
  const MapPoint at = to_pixels(point);
  dots_.push_back({at.x - radius, at.y - kLineHeight / 2, 2 * radius});
  marks_ += fmt::format(R"(<circle cx="{:.1f}" cy="{:.1f}" r="{}" fill="{}"><title>{}</title></circle>)", at.x, at.y,
                        radius, series_colour(colour), escape_html(tooltip));
}

void Chart::line(std::span<const MapPoint> points, size_t colour, double width) {
  marks_ +=
      fmt::format(R"(<polyline fill="none" stroke="{}" stroke-width="{}" points=")", series_colour(colour), width);
  for (const MapPoint point : points) {
    if (is_finite(point)) marks_ += fmt::format("{:.1f},{:.1f} ", to_pixels(point).x, to_pixels(point).y);
  }
  marks_ += R"("/>)";
}

void Chart::label(MapPoint point, std::string_view text) {
  const MapPoint at = to_pixels(point);
  const double width = width_of(text);
  std::vector<Box> places;
  for (const double lines : {0.0, -0.7, 0.7, -1.4, 1.4}) {
    for (const double left : {at.x + 8, at.x - 8 - width}) {
      if (left >= 0 && left + width <= kWidth) places.push_back({left, at.y + (lines - 0.5) * kLineHeight, width});
    }
  }
  if (places.empty()) places.push_back({at.x + 8, at.y - kLineHeight / 2, width});
  const Box box = std::ranges::min(places, {}, [&](const Box& place) {
    const auto touches = [&](const Box& other) {
      return std::abs(place.top - other.top) < kLineHeight - 1 && place.left < other.left + other.width &&
             other.left < place.left + place.width;
    };
    return std::pair(std::ranges::count_if(labels_, touches), std::ranges::count_if(dots_, touches));
  });
  labels_.push_back(box);
  const bool on_left = box.left < at.x;
  marks_ += text_at(on_left ? box.left + width : box.left, box.top + 10, on_left ? "end" : "start", text);
}

std::string Chart::svg(std::string_view description) const {
  std::string out =
      fmt::format(R"(<svg viewBox="0 0 {} {}" role="img" aria-label="{}">)", kWidth, height_, escape_html(description));
  const MapPoint origin = to_pixels({x_.low, y_.low});
  const MapPoint corner = to_pixels({x_.high, y_.high});
  out += R"(<g class="axes">)";
  for (const auto& [value, name] : x_.ticks) {
    const double x = to_pixels({value, 0}).x;
    if (x_.has_grid) out += grid_line({x, origin.y}, {x, corner.y});
    out += text_at(x, origin.y + 18, "middle", name);
  }
  for (const auto& [value, name] : y_.ticks) {
    const double y = to_pixels({0, value}).y;
    out += grid_line({origin.x, y}, {corner.x, y}) + text_at(origin.x - 8, y + 4, "end", name);
  }
  out += text_at((origin.x + corner.x) / 2, height_ - 6, "middle", x_.title);
  out += R"svg(<g transform="rotate(-90)">)svg" + text_at(-(origin.y + corner.y) / 2, 14, "middle", y_.title);
  return out + "</g></g>" + marks_ + "</svg>\n";
}

std::string_view series_colour(size_t series) {
  // Okabe and Ito's colours, which readers with colour blindness can tell apart.
  constexpr std::array kColours = {"#0072b2", "#e69f00", "#009e73", "#d55e00", "#cc79a7", "#56b4e9", "#555555"};
  return kColours[series % kColours.size()];
}

}  // namespace shardvec
