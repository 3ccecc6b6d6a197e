#include "analysis/axis.hpp"

#include <algorithm>
#include <cmath>

#include "analysis/finding_charts.hpp"
#include "core/error.hpp"
#include "text/strings.hpp"
#include "text/tables/word_sets.hpp"

namespace shardvec {
namespace {

// The poles come first among the vectors.
void place_in_run(Placement& placement, const ItemVectors& made, const std::string& run) {
  const size_t pairs = placement.agreements.size();
  Matrix differences(pairs, made.matrix.dim());
  std::vector<float> axis(made.matrix.dim());
  std::set<std::pair<std::string, std::string>> taken;
  for (size_t pair = 0; pair < pairs; ++pair) {
    const ItemEvidence& positive = made.evidence[2 * pair];
    const ItemEvidence& negative = made.evidence[2 * pair + 1];
    if (!taken.emplace(positive.spelling, negative.spelling).second) placement.repeats.insert(pair);
    if (!positive.has_vector() || !negative.has_vector() || placement.repeats.contains(pair)) continue;
    std::ranges::transform(made.matrix.row(2 * pair), made.matrix.row(2 * pair + 1), differences.row(pair).begin(),
                           std::minus());
    std::ranges::transform(axis, differences.row(pair), axis.begin(), std::plus());
  }
  if (dot(axis, axis) == 0) {
    fail("{}: no pair of poles, such as '{}' and '{}', has two different vectors; write two opposites a line", run,
         excerpt(made.evidence[0].item), excerpt(made.evidence[1].item));
  }
  std::vector<float> others(axis.size());
  for (size_t pair = 0; pair < pairs; ++pair) {
    std::ranges::transform(axis, differences.row(pair), others.begin(), std::minus());
    placement.agreements[pair].add(cosine(differences.row(pair), others));
  }
  for (size_t item = 0; item < placement.places.size(); ++item) {
    placement.places[item].add(cosine(made.matrix.row(2 * pairs + item), axis));
  }
}

}  // namespace

Placement place_on_axis(const Runs& runs, const AxisSettings& settings, std::vector<std::string> poles,
                        std::vector<std::string> items, const Hooks& hooks) {
  if (!settings.poles.empty()) poles = read_pair_words(settings.poles, settings.vectors.runs.lists.encoding, hooks);
  if (!settings.items.empty())
    items = read_items(settings.items, settings.rows, settings.vectors.runs.lists.encoding, hooks);
  if (poles.empty() || items.empty()) fail<UsageError>("an axis needs --poles and --items; give both");
  Placement placement;
  placement.places.resize(items.size(), Figure::within(-1, 1));
  placement.agreements.resize(poles.size() / 2, Figure::within(-1, 1));
  items.insert(items.begin(), poles.begin(), poles.end());
  const std::vector<ItemEvidence> evidence =
      for_each_run(runs.series, items, settings.vectors, hooks,
                   [&](const WordSpace& run, ItemVectors made) { place_in_run(placement, made, run.name()); });
  placement.poles.assign(evidence.begin(), evidence.begin() + std::ssize(poles));
  placement.items.assign(evidence.begin() + std::ssize(poles), evidence.end());
  if (!placement.repeats.empty())
    hooks.say(Level::warning, "pairs of poles left out because they repeat an earlier one: {}",
              placement.repeats.size());
  for (size_t pair = 0; pair < placement.agreements.size(); ++pair) {
    if (!(placement.agreements[pair].mean() < 0)) continue;
    hooks.say(Level::warning, "the poles '{}' and '{}' point against the other pairs; check their order",
              poles[2 * pair], poles[2 * pair + 1]);
  }
  return placement;
}

Finding placement_finding(const Placement& placement, const Runs& runs, const AxisSettings& settings) {
  const Spread spread = runs.spread();
  ResultTable pairs(spread.headings({"positive", "negative", "used"}, "agreement"));
  Json poles = Json::array();
  std::vector<size_t> used;
  for (size_t pair = 0; pair < placement.agreements.size(); ++pair) {
    const ItemEvidence& positive = placement.poles[2 * pair];
    const ItemEvidence& negative = placement.poles[2 * pair + 1];
    const bool is_used = positive.has_vector() && negative.has_vector() && !placement.repeats.contains(pair);
    if (is_used) used.push_back(2 * pair);
    pairs.add(spread.cells({positive.item, negative.item, is_used ? "yes" : "no"}, placement.agreements[pair]));
    poles.push_back({{"positive", positive.item}, {"negative", negative.item}, {"used", is_used}});
    spread.put(poles.back(), "agreement", placement.agreements[pair]);
  }
  const std::string& positive = placement.poles[used.front()].item;
  const std::string& negative = placement.poles[used.front() + 1].item;
  const std::string counted = fmt::format("{} pair{} of poles", used.size(), used.size() == 1 ? "" : "s");

  Method method = item_method(settings.vectors);
  method.add(
      fmt::format("An axis was the mean of the differences between {} ('{}' minus '{}'{}), and an item's place "
                  "was its cosine with that axis ({}){}.",
                  counted, positive, negative, used.size() == 1 ? "" : ", and the like", cite("kozlowski2019"),
                  spread.runs > 1 ? ", averaged over " + spread.runs_in_words() : ""));
  Finding finding("axis", "Items on an axis", method, runs.names, spread);
  finding.headline = fmt::format("The axis runs from '{}' (negative) to '{}' (positive), and rests on {}.", negative,
                                 positive, counted);
  finding.json["poles"] = std::move(poles);
  finding.main_table = ResultTable(spread.headings({"item", "source", "count"}, "place"));
  std::vector<ChartRow> charted;
  for (size_t i = 0; i < placement.items.size(); ++i) {
    const ItemEvidence& item = placement.items[i];
    finding.main_table.add(spread.cells(item.cells(), placement.places[i]));
    spread.put(finding.json["items"].emplace_back(item.json()), "place", placement.places[i]);
    charted.push_back({item.item, placement.places[i], item.is_rare ? 1U : 0U});
  }
  finding.parts.push_back({"Places", "Each item's cosine with the axis. Rare items are orange.",
                           interval_chart(charted, spread, fmt::format("← {}   ·   {} →", negative, positive)),
                           finding.main_table});
  finding.parts.push_back(
      {"Poles", "Agreement is a pair's cosine with the axis that the other pairs make.", "", pairs});
  return finding;
}

}  // namespace shardvec
