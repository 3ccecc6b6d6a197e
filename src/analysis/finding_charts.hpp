// The charts that several findings share, as SVG.
#pragma once

#include "analysis/chart.hpp"
#include "analysis/runs.hpp"

namespace shardvec {

struct ChartRow {
  std::string name;
  Figure figure;
  size_t colour = 0;
};

// A row for each figure, highest first, with its interval as a bar. Of very many, it shows those at the two ends.
std::string interval_chart(std::vector<ChartRow> rows, const Spread& spread, const std::string& title);

// Axes that hold all the points.
Chart chart_around(std::span<const MapPoint> points, const std::string& across, const std::string& up, double height);

// The chosen rows on their first two principal components.
std::vector<MapPoint> plane_of(const Matrix& matrix, std::span<const uint32_t> chosen, unsigned threads);

}  // namespace shardvec
