#include "analysis/finding_charts.hpp"

#include <algorithm>
#include <cmath>

#include "text/strings.hpp"

namespace shardvec {

std::string interval_chart(std::vector<ChartRow> rows, const Spread& spread, const std::string& title) {
  constexpr ptrdiff_t kAtEachEnd = 30;
  std::erase_if(rows, [](const ChartRow& row) { return std::isnan(row.figure.mean()); });
  if (rows.empty()) return "";
  std::ranges::sort(rows, std::greater(), [](const ChartRow& row) { return row.figure.mean(); });
  if (const ptrdiff_t between = std::ssize(rows) - 2 * kAtEachEnd; between > 1) {
    rows.erase(rows.begin() + kAtEachEnd + 1, rows.end() - kAtEachEnd);
    rows[kAtEachEnd] = {fmt::format("({} more)", between), {}};
  }
  std::vector<std::string> names;
  std::vector<Summary> summaries;
  std::vector<double> extent;
  for (const ChartRow& row : rows) {
    names.push_back(excerpt(row.name));
    const Summary& summary = summaries.emplace_back(spread.summary(row.figure));
    extent.insert(extent.end(), {summary.low, summary.mean, summary.high});
  }
  Axis downwards = Axis::of_categories(names, "");
  std::swap(downwards.low, downwards.high);
  Chart chart(Axis::covering(extent, title), downwards, 70 + 18 * static_cast<double>(rows.size()));
  for (size_t row = 0; row < rows.size(); ++row) {
    const Summary& summary = summaries[row];
    const auto y = static_cast<double>(row);
    chart.line(std::vector<MapPoint>{{summary.low, y}, {summary.high, y}}, rows[row].colour, 2);
    chart.dot({summary.mean, y}, 3.5, rows[row].colour, fmt::format("{}: {:.4f}", rows[row].name, summary.mean));
  }
  return chart.svg(title);
}

Chart chart_around(std::span<const MapPoint> points, const std::string& across, const std::string& up, double height) {
  std::vector<double> xs;
  std::vector<double> ys;
  for (const MapPoint point : points) {
    xs.push_back(point.x);
    ys.push_back(point.y);
  }
  return {Axis::covering(xs, across), Axis::covering(ys, up), height};
}

std::vector<MapPoint> plane_of(const Matrix& matrix, std::span<const uint32_t> chosen, unsigned threads) {
  Matrix rows = take_rows(matrix, chosen);
  multiply_rows(rows, principal_axes(take_rows(matrix, chosen), threads), threads);
  std::vector<MapPoint> points;
  for (size_t i = 0; i < rows.rows(); ++i) points.push_back({rows.row(i)[0], rows.dim() > 1 ? rows.row(i)[1] : 0});
  return points;
}

}  // namespace shardvec
