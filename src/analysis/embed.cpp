#include "analysis/embed.hpp"

#include <algorithm>
#include <charconv>
#include <map>

#include "analysis/align.hpp"
#include "analysis/finding_charts.hpp"
#include "core/error.hpp"
#include "core/text.hpp"
#include "text/strings.hpp"
#include "text/tables/row.hpp"

namespace shardvec {
namespace {

constexpr size_t kMostItemsMapped = 100;

std::string item_map(const ItemVectors& items, unsigned threads) {
  std::vector<uint32_t> rows;
  for (uint32_t row = 0; row < items.evidence.size() && rows.size() < kMostItemsMapped; ++row) {
    if (items.evidence[row].has_vector()) rows.push_back(row);
  }
  const std::vector<MapPoint> points = plane_of(items.matrix, rows, threads);
  Chart chart = chart_around(points, "First component", "Second component", 560);
  for (size_t i = 0; i < rows.size(); ++i) {
    const ItemEvidence& item = items.evidence[rows[i]];
    chart.dot(points[i], 3, item.is_rare ? 1 : 0, item.item + ": " + item.source());
  }
  for (size_t i = 0; i < rows.size(); ++i) chart.label(points[i], excerpt(items.evidence[rows[i]].item));
  return chart.svg("The items in a plane");
}

}  // namespace

ItemVectors embed_items(const Runs& runs, const EmbedSettings& settings, std::vector<std::string> items,
                        const Hooks& hooks) {
  if (!settings.items.empty())
    items = read_items(settings.items, settings.rows, settings.vectors.runs.lists.encoding, hooks);
  if (items.empty()) fail<UsageError>("there are no items; give some, or name a file in --items");
  const auto average = [&](size_t) {
    return WordSpace(average_runs(runs.series, settings.vectors.runs.threads, hooks).vectors, "the runs' average");
  };
  ItemVectors made;
  for_each_run(runs.series.count == 1 ? runs.series : RunSeries{1, average}, items, settings.vectors, hooks,
               [&](const WordSpace&, ItemVectors found) { made = std::move(found); });
  if (std::ranges::none_of(made.evidence, &ItemEvidence::has_vector)) {
    fail("{}: has none of the items' words, such as '{}'; check the items' language and --column", runs.names.front(),
         excerpt(items.front()));
  }
  return made;
}

void write_item_csv(const ItemVectors& items, const std::function<void(std::string_view)>& write) {
  std::string text = "item,source,count";
  for (size_t column = 1; column <= items.matrix.dim(); ++column) text += fmt::format(",d{}", column);
  for (size_t row = 0; row < items.evidence.size(); ++row) {
    const ItemEvidence& item = items.evidence[row];
    text +=
        fmt::format("\n{},{},{}", csv_field(item.item), item.source(), item.count ? std::to_string(*item.count) : "");
    for (const float value : items.matrix.row(row)) {
      std::array<char, 20> cell = {','};
      char* digits = cell.data() + 1;
      text.append(cell.data(),
                  item.has_vector() ? std::to_chars(digits, cell.data() + cell.size(), value).ptr : digits);
    }
    if (text.size() >= size_t{1} << 20) write(std::exchange(text, {}));
  }
  write(text + '\n');
}

Finding embedding_finding(const ItemVectors& items, const Runs& runs, const EmbedSettings& settings, bool for_page) {
  Method method = runs.series.count > 1 ? average_method(runs.series.count) : Method();
  Finding finding("embed", "Items and their vectors", method.add(item_method(settings.vectors).text), runs.names,
                  Spread());
  finding.spread_note.clear();
  finding.main_table = ResultTable({"item", "source", "count"});
  std::map<std::string, uint64_t> sources;
  Json listed = Json::array();
  for (const ItemEvidence& item : items.evidence) {
    finding.main_table.add(item.cells());
    listed.push_back(item.json());
    ++sources[item.source()];
  }
  const size_t embedded = std::ranges::count_if(items.evidence, &ItemEvidence::has_vector);
  const size_t rare = std::ranges::count(items.evidence, true, &ItemEvidence::is_rare);
  finding.json["embedded"] = embedded;
  finding.json["missing"] = items.evidence.size() - embedded;
  finding.json["rare"] = rare;
  finding.json["items"] = std::move(listed);
  finding.headline =
      fmt::format("{} of {} items have a vector.", format_count(embedded), format_count(items.evidence.size()));

  ResultTable tally({"source", "items"});
  for (const auto& [source, count] : sources) tally.add({source, count});
  finding.parts.push_back({"Sources", "What the vectors were made from.", "", tally});
  if (!for_page) return finding;
  finding.parts.push_back(
      {"Map of items",
       fmt::format("The first two principal components of up to {} items, with rare ones in orange. A "
                   "plane shows only part of each distance.",
                   kMostItemsMapped),
       item_map(items, settings.vectors.runs.threads), finding.main_table, false});
  return finding;
}

}  // namespace shardvec
