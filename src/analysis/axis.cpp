#include "analysis/axis.hpp"

#include <algorithm>
#include <set>

#include "core/error.hpp"
#include "text/strings.hpp"
#include "text/tables/word_sets.hpp"

namespace shardvec {
namespace {

struct Placement {
  std::vector<Figure> places;
  std::vector<Figure> agreements;  // each pair's cosine with the axis of the other pairs
  std::set<size_t> repeats = {};   // pairs that the vectors spell as an earlier one
  std::vector<float> axis = {};    // of the last run
};

// The poles come first among the vectors.
void place_in_run(Placement& placement, const ItemVectors& made, const WordSpace& run) {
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
  if (dot(axis, axis) == 0 && !run.resample()) {
    fail("{}: no pair of poles, such as '{}' and '{}', has two different vectors; write two opposites a line",
         run.name(), excerpt(made.evidence[0].item), excerpt(made.evidence[1].item));
  }
  std::vector<float> others(axis.size());
  for (size_t pair = 0; pair < pairs; ++pair) {
    std::ranges::transform(axis, differences.row(pair), others.begin(), std::minus());
    placement.agreements[pair].add(cosine(differences.row(pair), others));
  }
  for (size_t item = 0; item < placement.places.size(); ++item) {
    placement.places[item].add(cosine(made.matrix.row(2 * pairs + item), axis));
  }
  placement.axis = std::move(axis);
}

struct DescribedPoles {
  Json pairs;
  // The first pair that was used.
  std::string positive;
  std::string negative;
  std::string counted;

  std::string headline() const {
    return fmt::format("The axis runs from '{}' (negative) to '{}' (positive), and rests on {}.", negative, positive,
                       counted);
  }
  std::string sentence(std::string_view placed) const {
    return fmt::format(
        "An axis was the mean of the differences between {} ('{}' minus '{}'{}), and {}'s place "
        "was its cosine with that axis ({}).",
        counted, positive, negative, counted.starts_with("1 ") ? "" : ", and the like", placed, cite("kozlowski2019"));
  }
};

DescribedPoles describe_poles(const Placement& placement, std::span<const std::string> poles,
                              std::span<const ItemEvidence> evidence, const Spread& spread, const Hooks& hooks) {
  if (!placement.repeats.empty())
    hooks.say(Level::warning, "pairs of poles left out because they repeat an earlier one: {}",
              placement.repeats.size());

  Json pairs;
  std::vector<size_t> used;
  for (size_t pair = 0; pair < placement.agreements.size(); ++pair) {
    const size_t at = 2 * pair;
    const bool is_used =
        evidence[at].has_vector() && evidence[at + 1].has_vector() && !placement.repeats.contains(pair);
    if (is_used) used.push_back(at);
    pairs.push_back({{"positive", poles[at]}, {"negative", poles[at + 1]}, {"used", is_used}});
    spread.put(pairs.back(), "agreement", placement.agreements[pair]);
    if (spread.state(placement.agreements[pair]).centre < 0)
      hooks.say(Level::warning, "the poles '{}' and '{}' point against the other pairs; check their order", poles[at],
                poles[at + 1]);
  }
  return {pairs, poles[used.front()], poles[used.front() + 1],
          fmt::format("{} pair{} of poles", used.size(), used.size() == 1 ? "" : "s")};
}

}  // namespace

WordAxis find_axis(const WordSpace& space, std::span<const std::string> poles, const Hooks& hooks) {
  const ItemVectors made = vectors_from_words(space, poles);
  for (const ItemEvidence& pole : made.evidence) {
    if (!pole.has_vector())
      hooks.say(Level::warning, "the pole '{}' has no vector, so its pair is left out", excerpt(pole.item));
  }
  Placement placement{{}, std::vector<Figure>(poles.size() / 2)};
  place_in_run(placement, made, space);
  normalize(placement.axis);
  const DescribedPoles described = describe_poles(placement, poles, made.evidence, {}, hooks);
  return {placement.axis, described.sentence("a word"), described.headline()};
}

Result place_on_axis(const Runs& runs, const AxisSettings& settings, std::vector<std::string> poles,
                     std::vector<std::string> items, const Hooks& hooks) {
  if (!settings.poles.empty()) poles = read_pair_words(settings.poles, settings.vectors.runs.lists.encoding, hooks);
  if (!settings.items.empty())
    items = read_items(settings.items, settings.rows, settings.vectors.runs.lists.encoding, hooks);
  if (poles.empty() || items.empty()) fail<UsageError>("an axis needs ⟦poles⟧ and ⟦items⟧; give both");
  const Figure a_cosine = Figure::within(-1, 1);
  Placement placement{std::vector(items.size(), a_cosine), std::vector(poles.size() / 2, a_cosine)};
  items.insert(items.begin(), poles.begin(), poles.end());
  const std::vector<ItemEvidence> evidence =
      for_each_run(runs.series, items, settings.vectors, hooks,
                   [&](const WordSpace& run, ItemVectors made) { place_in_run(placement, made, run); });
  const Spread spread = runs.spread();
  const DescribedPoles described = describe_poles(placement, poles, evidence, spread, hooks);
  Json places;
  for (size_t i = 0; i < placement.places.size(); ++i)
    spread.put(places.emplace_back(evidence[poles.size() + i].json()), "place", placement.places[i]);

  Result result("axis", "Items on an axis", runs, item_method(settings.vectors).add(described.sentence("an item")),
                spread);
  result.headline = described.headline();
  result.json.update({{"poles", described.pairs}, {"items", places}});
  result.main_table = {places, spread.columns({"item", "source", "count"}, "place")};
  result.parts.push_back(
      {"Places", "Each item's cosine with the axis. Rare items are orange.", result.main_table,
       interval_chart(places, "place", fmt::format("← {}   ·   {} →", described.negative, described.positive),
                      rarity_colour)});
  result.parts.push_back({"Poles",
                          "Agreement is a pair's cosine with the axis that the other pairs make.",
                          {described.pairs, spread.columns({"positive", "negative", "used"}, "agreement")}});
  return result;
}

}  // namespace shardvec
