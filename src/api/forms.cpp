// Results as a caller gets them.
#include "api/analysing.hpp"

namespace shardvec::api {
namespace {

Json chart_json(const Chart& chart) {
  Json json = {{"x", {{"title", chart.x.title}, {"categories", chart.x.categories}}},
               {"y", {{"title", chart.y.title}, {"categories", chart.y.categories}}},
               {"height", chart.height},
               {"legend", chart.legend}};
  for (const char* kind : {"dots", "lines", "labels"}) json[kind] = Json::array();
  for (const Chart::Dot& dot : chart.dots) json["dots"].push_back({dot.at.x, dot.at.y, dot.radius, dot.colour});
  for (const Chart::Label& label : chart.labels) json["labels"].push_back({label.at.x, label.at.y, label.text});
  for (const Chart::Line& line : chart.lines) {
    Json points = Json::array();
    for (const Point point : line.points) points.push_back({point.x, point.y});
    json["lines"].push_back({std::move(points), line.width, line.colour});
  }
  return json;
}

}  // namespace

Forms forms_of(const Result& result) {
  Json tables = {{"main", result.main_table.json()}};
  Json charts = Json::object();
  if (!result.item_table.empty()) tables["items"] = result.item_table.json();
  for (const Result::Part& part : result.parts) {
    if (!part.table.empty()) tables[part.title] = part.table.json();
    if (!part.chart.dots.empty() || !part.chart.lines.empty()) charts[part.title] = chart_json(part.chart);
  }
  return {result.text(),
          json_text(result.json),
          result.main_table.csv(),
          result.page(),
          result.item_table.empty() ? "" : result.item_table.csv(),
          compact_json(tables),
          compact_json(charts)};
}

Forms forms_of(const ResultTable& table, const Json& json) {
  return {table.text(), json_text(json), table.csv(), table.html(), "", compact_json({{"main", table.json()}})};
}

}  // namespace shardvec::api
