#include "report/chart.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "text/strings.hpp"

namespace shardvec {
namespace {

constexpr double kWidth = 820;
constexpr double kTopMargin = 14;
constexpr double kRightMargin = 30;
constexpr double kBottomMargin = 48;
constexpr double kLetterWidth = 7;
constexpr double kLineHeight = 13;

bool is_finite(Point point) { return std::isfinite(point.x) && std::isfinite(point.y); }

double width_of(std::string_view text) { return kLetterWidth * static_cast<double>(text.size()); }

std::string_view series_colour(size_t series) {
  // Okabe and Ito's colours, which readers with colour blindness can tell apart.
  constexpr std::array kColours = {"#0072b2", "#e69f00", "#009e73", "#d55e00", "#cc79a7", "#56b4e9", "#555555"};
  return kColours[series % kColours.size()];
}

std::string text_at(double x, double y, std::string_view anchor, std::string_view text) {
  return fmt::format(R"(<text x="{:.1f}" y="{:.1f}" text-anchor="{}">{}</text>)", x, y, anchor, escape_html(text));
}

std::string grid_line(Point from, Point to) {
  return fmt::format(R"(<path class="grid" d="M{:.1f} {:.1f}L{:.1f} {:.1f}"/>)", from.x, from.y, to.x, to.y);
}

struct Scale {
  // Round bounds and ticks that hold the categories, or else every mark.
  Scale(const Chart& chart, const Chart::Axis& axis, double Point::*coordinate)
      : high(static_cast<double>(axis.categories.size()) - 0.5) {
    for (const std::string& name : axis.categories) ticks.emplace_back(static_cast<double>(ticks.size()), name);
    if (!ticks.empty()) return;
    std::vector<double> values;
    for (const Chart::Dot& dot : chart.dots) values.push_back(dot.at.*coordinate);
    for (const Chart::Line& line : chart.lines) {
      for (const Point point : line.points) values.push_back(point.*coordinate);
    }
    std::erase_if(values, [](double value) { return !(std::abs(value) < 1e12); });
    if (values.empty()) values = {0, 1};
    const auto [least, most] = std::ranges::minmax(values);
    const double wanted = std::max({(most - least) / 7, axis.smallest_step, 1e-3});
    const double decade = std::pow(10, std::floor(std::log10(wanted)));
    double step = 10 * decade;
    for (const double factor : {5, 2, 1}) step = factor * decade >= wanted ? factor * decade : step;
    for (auto tick = std::llround(std::floor(least / step)); ticks.size() < 2 || high < most; ++tick) {
      high = static_cast<double>(tick) * step;
      ticks.emplace_back(high, fmt::format("{:g}", high));
    }
    low = ticks.front().first;
  }

  double share(double value) const { return (value - low) / (high - low); }

  double low = -0.5;
  double high;
  std::vector<std::pair<double, std::string>> ticks;
};

class Drawing {
 public:
  explicit Drawing(const Chart& chart) : chart_(chart), x_(chart, chart.x, &Point::x), y_(chart, chart.y, &Point::y) {
    if (!chart.y.categories.empty()) std::swap(y_.low, y_.high);
    for (const auto& tick : y_.ticks) left_margin_ = std::clamp(width_of(tick.second) + 16, left_margin_, kWidth / 2);
  }

  std::string axes() const {
    const Point origin = to_pixels({x_.low, y_.low});
    const Point corner = to_pixels({x_.high, y_.high});
    std::string out = R"(<g class="axes">)";
    for (const auto& [value, name] : x_.ticks) {
      const double x = to_pixels({value, 0}).x;
      if (chart_.x.categories.empty()) out += grid_line({x, origin.y}, {x, corner.y});
      out += text_at(x, origin.y + 18, "middle", name);
    }
    for (const auto& [value, name] : y_.ticks) {
      const double y = to_pixels({0, value}).y;
      out += grid_line({origin.x, y}, {corner.x, y}) + text_at(origin.x - 8, y + 4, "end", name);
    }
    out += text_at((origin.x + corner.x) / 2, chart_.height - 6, "middle", chart_.x.title);
    out += R"svg(<g transform="rotate(-90)">)svg" + text_at(-(origin.y + corner.y) / 2, 14, "middle", chart_.y.title);
    return out + "</g></g>";
  }

  std::string draw(const Chart::Line& line) const {
    std::string out = fmt::format(R"(<polyline fill="none" stroke="{}" stroke-width="{}" points=")",
                                  series_colour(line.colour), line.width);
    for (const Point point : line.points) {
      if (is_finite(point)) out += fmt::format("{:.1f},{:.1f} ", to_pixels(point).x, to_pixels(point).y);
    }
    return out + R"("/>)";
  }

  std::string draw(const Chart::Dot& dot) {
    if (!is_finite(dot.at)) return "";
    const Point at = to_pixels(dot.at);
    dots_.push_back({at.x - dot.radius, at.y - kLineHeight / 2, 2 * dot.radius});
    return fmt::format(R"(<circle cx="{:.1f}" cy="{:.1f}" r="{}" fill="{}"><title>{}</title></circle>)", at.x, at.y,
                       dot.radius, series_colour(dot.colour), escape_html(dot.tooltip));
  }

  std::string draw(const Chart::Label& label) {
    if (!is_finite(label.at)) return "";
    const Point at = to_pixels(label.at);
    const std::string text = excerpt(label.text);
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
    return text_at(on_left ? box.left + width : box.left, box.top + 10, on_left ? "end" : "start", text);
  }

 private:
  struct Box {
    double left;
    double top;
    double width;
  };

  Point to_pixels(Point point) const {
    return {left_margin_ + x_.share(point.x) * (kWidth - left_margin_ - kRightMargin),
            kTopMargin + (1 - y_.share(point.y)) * (chart_.height - kTopMargin - kBottomMargin)};
  }

  const Chart& chart_;
  Scale x_;
  Scale y_;
  double left_margin_ = 64;
  std::vector<Box> labels_;
  std::vector<Box> dots_;
};

}  // namespace

double Chart::add_row(std::string_view name) {
  height += 20;
  y.categories.push_back(excerpt(name));
  return static_cast<double>(y.categories.size() - 1);
}

std::string Chart::html(std::string_view description) const {
  if (dots.empty() && lines.empty()) return "";
  std::string out;
  for (size_t series = 0; series < legend.size(); ++series) {
    out += fmt::format(R"(<span class="note key"><span style="color:{}">&#9679;</span> {}</span>)",
                       series_colour(series), escape_html(legend[series]));
  }
  Drawing drawing(*this);
  out += fmt::format(R"(<svg viewBox="0 0 {} {}" role="img" aria-label="{}">{})", kWidth, height,
                     escape_html(description), drawing.axes());
  for (const Line& line : lines) out += drawing.draw(line);
  for (const Dot& dot : dots) out += drawing.draw(dot);
  for (const Label& label : labels) out += drawing.draw(label);
  return out + "</svg>\n";
}

Chart interval_chart(const Json& rows, const std::string& key, std::string title,
                     const std::function<size_t(const Json& row)>& colour_of) {
  constexpr size_t kAtEachEnd = 30;
  std::vector<std::pair<double, size_t>> order;
  for (size_t row = 0; row < rows.size(); ++row) {
    if (const double mean = number_or_nan(rows[row][key]); !std::isnan(mean)) order.emplace_back(-mean, row);
  }
  std::ranges::sort(order);
  Chart chart{{std::move(title)}};
  for (size_t place = 0; place < order.size(); ++place) {
    if (place == kAtEachEnd && order.size() > 2 * kAtEachEnd + 1) {
      chart.add_row(fmt::format("({} more)", order.size() - 2 * kAtEachEnd));
      place = order.size() - kAtEachEnd;
    }
    const Json& row = rows[order[place].second];
    const auto name = row["item"].get<std::string>();
    const Stated figure = figure_in(row, key);
    const double y = chart.add_row(name);
    chart.lines.push_back({{{figure.from(), y}, {figure.to(), y}}, colour_of(row), 2});
    chart.dots.push_back({{figure.centre, y}, 3.5, colour_of(row), fmt::format("{}: {:.4f}", name, figure.centre)});
  }
  return chart;
}

}  // namespace shardvec
