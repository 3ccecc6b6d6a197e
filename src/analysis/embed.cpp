#include "analysis/embed.hpp"

#include <algorithm>
#include <charconv>
#include <map>

#include "analysis/align.hpp"
#include "core/error.hpp"
#include "core/text.hpp"
#include "text/strings.hpp"
#include "text/tables/row.hpp"

namespace shardvec {
namespace {

constexpr size_t kMostItemsMapped = 100;

Chart item_map(const ItemVectors& items, unsigned threads) {
  std::vector<uint32_t> rows;
  for (uint32_t row = 0; row < items.evidence.size() && rows.size() < kMostItemsMapped; ++row) {
    if (items.evidence[row].has_vector()) rows.push_back(row);
  }
  const SquareMatrix axes = principal_axes(take_rows(items.matrix, rows), threads);
  Chart chart = Chart::plane();
  for (const Point point : in_plane(take_rows(items.matrix, rows), axes, threads)) {
    const ItemEvidence& item = items.evidence[rows[chart.dots.size()]];
    chart.dots.push_back({point, 3, item.is_rare ? 1U : 0U, item.item + ": " + item.source()});
    chart.labels.push_back({point, item.item});
  }
  return chart;
}

Result embedding_result(std::span<const ItemEvidence> evidence, const Runs& runs, const EmbedSettings& settings) {
  Method method = runs.series.count > 1 ? average_method(runs.series.count) : Method();
  Result result("embed", "Items and their vectors", runs, method.add(item_method(settings.vectors)));
  const size_t embedded = std::ranges::count_if(evidence, &ItemEvidence::has_vector);
  result.json.update({{"embedded", embedded},
                      {"missing", evidence.size() - embedded},
                      {"rare", std::ranges::count(evidence, true, &ItemEvidence::is_rare)}});
  std::map<std::string, uint64_t> sources;
  for (const ItemEvidence& item : evidence) {
    result.json["items"].push_back(item.json());
    ++sources[item.source()];
  }
  result.headline = fmt::format("{} of {} items have a vector.", format_count(embedded), format_count(evidence.size()));
  result.main_table = {result.json["items"], {"item", "source", "count"}};
  ResultTable tally(std::vector<std::string>{"source", "items"});
  for (const auto& [source, count] : sources) tally.add({source, count});
  result.parts.push_back({"Sources", "What the vectors were made from.", tally});
  return result;
}

}  // namespace

EmbeddedItems embed_items(const Runs& runs, const EmbedSettings& settings, std::vector<std::string> items,
                          bool for_page, const Hooks& hooks) {
  const unsigned threads = settings.vectors.runs.threads;
  if (!settings.items.empty())
    items = read_items(settings.items, settings.rows, settings.vectors.runs.lists.encoding, hooks);
  if (items.empty()) fail<UsageError>("there are no items; give some, or name a file in ⟦items⟧");
  const auto average = [&](size_t) {
    return WordSpace(average_runs(runs, threads, hooks).vectors, "the runs' average");
  };
  ItemVectors made;
  for_each_run(
      runs.series.count == 1 ? runs.series : RunSeries{1, average}, items, settings.vectors, hooks,
      [&](const WordSpace&, ItemVectors found) { made = std::move(found); }, Resamples::skipped);
  if (std::ranges::none_of(made.evidence, &ItemEvidence::has_vector)) {
    fail("{}: has none of the items' words, such as '{}'; check the items' language and ⟦column⟧", runs.names.front(),
         excerpt(items.front()));
  }
  Result result = embedding_result(made.evidence, runs, settings);
  const std::string note = fmt::format(
      "The first two principal components of up to {} items, with rare ones in orange. A "
      "plane shows only part of each distance.",
      kMostItemsMapped);
  if (for_page) result.parts.push_back({"Map of items", note, result.main_table, item_map(made, threads), false});
  return {std::move(made), std::move(result)};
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

}  // namespace shardvec
