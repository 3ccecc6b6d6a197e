#include "analysis/associate.hpp"

#include <algorithm>
#include <cmath>
#include <mutex>
#include <numeric>
#include <set>

#include "core/error.hpp"
#include "core/parallel.hpp"
#include "core/text.hpp"
#include "numerics/permutation.hpp"
#include "text/tables/lists.hpp"

namespace shardvec {
namespace {

struct TestFigures {
  void add(const GroupDifference& found) {
    leaning.add(found.difference);
    effect_size.add(found.effect_size);
    p.add(found.p);
    p_two_sided.add(found.p_two_sided);
  }

  void put(Json& row, const Spread& spread) const {
    spread.put(row, "leaning", leaning);
    spread.put(row, "effect_size", effect_size);
    spread.put(row, "p", p);
    spread.put(row, "p_two_sided", p_two_sided);
  }

  Figure leaning = Figure::within(-4, 4);  // of an item, or one set's mean less the other's
  Figure effect_size = Figure::within(0, 0);
  Figure p = Figure::within(0, 1);
  Figure p_two_sided = Figure::within(0, 1);
};

struct Association {
  struct Set {
    std::string name;
    std::vector<size_t> rows;  // among all the sets' items, without repeats
  };

  std::vector<Set> targets;
  std::vector<Set> attributes;
  TestFigures overall;             // of two sets of targets
  std::vector<TestFigures> items;  // of each target
  bool is_exact = false;           // of the overall test, or else of the items'
};

// Appends their items to `items`.
std::vector<Association::Set> sets_of(std::span<const std::string> paths, std::vector<ItemSet> given,
                                      const std::string& encoding, std::vector<std::string>& items,
                                      const Hooks& hooks) {
  if (!paths.empty()) given.clear();
  for (const std::string& path : paths) given.push_back({path, read_words(path, encoding, hooks)});
  std::vector<Association::Set> sets;
  for (const ItemSet& set : given) {
    sets.push_back({set.name, std::vector<size_t>(set.items.size())});
    std::iota(sets.back().rows.begin(), sets.back().rows.end(), items.size());
    items.insert(items.end(), set.items.begin(), set.items.end());
  }
  return sets;
}

// Items that the vectors spell alike are one item, and a repeat would count as fresh evidence in the test.
void drop_repeats(std::span<Association::Set> rivals, std::span<const ItemEvidence> evidence, const Hooks& hooks) {
  std::set<std::string> earlier;
  for (Association::Set& set : rivals) {
    std::set<std::string> own;
    const size_t repeats =
        std::erase_if(set.rows, [&](size_t row) { return !own.insert(evidence[row].spelling).second; });
    if (repeats > 0)
      hooks.say(Level::warning, "{}: items left out because they repeat an earlier one: {}", set.name, repeats);
    for (const size_t row : set.rows) {
      if (earlier.contains(evidence[row].spelling))
        hooks.say(Level::warning, "'{}' is in both {} and {}", evidence[row].item, rivals[0].name, set.name);
    }
    earlier = std::move(own);
  }
}

// The rows of two sets' items that have vectors, the first set's first.
struct RivalRows {
  RivalRows(std::span<const Association::Set> sets, const ItemVectors& items, const std::string& run) {
    for (const Association::Set& set : sets) {
      first = rows.size();
      for (const size_t row : set.rows) {
        if (items.evidence[row].has_vector()) rows.push_back(row);
      }
      if (rows.size() == first) fail("{}: none of its items has a vector in {}; write one item a line", set.name, run);
    }
  }

  std::vector<size_t> rows;
  size_t first = 0;
};

void add_difference(TestFigures& figures, std::span<const double> values, size_t first,
                    const AssociateSettings& settings, const std::function<void()>& now_and_then) {
  figures.add(compare_groups(values, first, settings.permutations, settings.seed, now_and_then));
  // The bounds must hold for every run, and runs may differ in their words.
  figures.effect_size.highest = std::max(figures.effect_size.highest, largest_effect_size(values.size(), first));
  figures.effect_size.lowest = -figures.effect_size.highest;
}

void associate_in_run(Association& result, const ItemVectors& items, const std::string& run,
                      const AssociateSettings& settings, const Hooks& hooks) {
  const RivalRows targets(result.targets, items, run);
  const RivalRows attributes(result.attributes, items, run);
  std::vector<double> leanings(targets.rows.size());
  std::mutex mutex;
  size_t furthest = 0;
  const auto report = [&](size_t item) {
    const std::lock_guard lock(mutex);
    furthest = std::max(furthest, item);
    if (hooks.progress) hooks.progress({"testing", "items", furthest, leanings.size()});
  };
  parallel_for(leanings.size(), settings.vectors.runs.threads, [&](size_t i) {
    std::vector<double> cosines;
    for (const size_t row : attributes.rows)
      cosines.push_back(dot(items.matrix.row(targets.rows[i]), items.matrix.row(row)));
    TestFigures& figures = result.items[targets.rows[i]];
    add_difference(figures, cosines, attributes.first, settings, [&] { report(i); });
    leanings[i] = figures.leaning.values.back();
  });
  for (size_t row = 0; row < result.items.size(); ++row) {
    if (!items.evidence[row].has_vector())
      result.items[row].add({std::nan(""), std::nan(""), std::nan(""), std::nan("")});
  }
  if (result.targets.size() == 2)
    add_difference(result.overall, leanings, targets.first, settings, [&] { report(leanings.size()); });
  const RivalRows& divided = result.targets.size() == 2 ? targets : attributes;
  result.is_exact = tries_every_division(divided.rows.size(), divided.first, settings.permutations);
}

Method association_method(const Association& association, const Spread& spread, const AssociateSettings& settings) {
  const bool is_whole = association.targets.size() == 2;
  Method method = item_method(settings.vectors);
  method.add(fmt::format("Association was measured by the {}Word Embedding Association Test ({}).",
                         is_whole ? "" : "single-word form of the ", cite("caliskan2017")));
  method.add(
      fmt::format("Effect sizes divide by the sample standard deviation, and one-sided p-values come from {} "
                  "permutations of the {}.",
                  association.is_exact ? "all" : format_count(settings.permutations) + " random",
                  is_whole ? "targets" : "attributes"));
  if (spread.runs > 1) method.add(fmt::format("Both were averaged over {}.", spread.runs_in_words()));
  return method;
}

ResultColumns test_columns(ResultColumns before, const Spread& spread) {
  before.emplace_back("p");
  if (spread.runs > 1) before.emplace_back("highest_p", "p_spread/range/1");
  return spread.columns(before, "effect_size", {"leaning"});
}

void describe_association(Result& result, const Association& association, std::span<const ItemEvidence> evidence,
                          const Spread& spread) {
  const std::vector<Association::Set>& targets = association.targets;
  const std::string& first = association.attributes[0].name;
  const std::string& second = association.attributes[1].name;
  const TestFigures& test = association.overall;
  // With one set of targets there is no overall test, and these are null.
  test.put(result.json, targets.size() == 2 ? spread : Spread());
  result.json["exact"] = association.is_exact;
  if (targets.size() == 2) {
    result.headline = fmt::format("{} against {}, on {} against {}: ", targets[0].name, targets[1].name, first, second);
    result.headline += std::isnan(test.effect_size.mean())
                           ? fmt::format("the leanings differ by {}, and are too few or too alike for an effect size.",
                                         spread.in_words(test.leaning, 4))
                           : fmt::format("the effect size is {}, and one-sided p = {}.",
                                         spread.in_words(test.effect_size), spread.in_words(test.p, 4));
    result.main_table = {Json::array({result.json}), test_columns({}, spread)};
    result.parts.push_back(
        {"Test", fmt::format("Positive if {} leans more to {} than {} does.", targets[0].name, first, targets[1].name),
         result.main_table});
  }

  ResultTable tally({"set", "role", "items", "missing"});
  Json items;
  for (const auto& [role, sets] : {std::pair("targets", &targets), std::pair("attributes", &association.attributes)}) {
    for (const auto& [name, rows] : *sets) {
      std::vector<std::string> missing;
      for (const size_t row : rows) {
        if (!evidence[row].has_vector()) missing.push_back(evidence[row].item);
        if (sets != &targets) continue;
        items.emplace_back(evidence[row].json())["set"] = name;
        association.items[row].put(items.back(), spread);
      }
      tally.add({name, role, rows.size() - missing.size(), missing.size()});
      result.json[role].push_back({{"name", name}, {"items", rows.size() - missing.size()}, {"missing", missing}});
    }
  }
  result.json["items"] = items;
  result.item_table = {items, test_columns({"item", "source", "count", "set"}, spread)};

  const bool has_effects =
      std::ranges::any_of(association.items, [](auto& item) { return !std::isnan(item.effect_size.mean()); });
  Chart chart = interval_chart(items, has_effects ? "effect_size" : "leaning", has_effects ? "Effect size" : "Leaning",
                               [&](const Json& item) { return item["set"] == targets[0].name ? 0U : 1U; });
  for (const Association::Set& set : targets) chart.legend.push_back(set.name);
  result.parts.push_back({"Each target", fmt::format("The single-word test, which is positive towards {}.", first),
                          result.item_table, chart});
  result.parts.push_back({"Sets", "An item without a vector is left out.", tally});
  if (targets.size() == 2) return;
  result.main_table = result.item_table;
  result.headline = fmt::format("A positive leaning puts an item nearer to {} than to {}.{}", first, second,
                                has_effects ? "" : " One word against one has no effect size.");
}

}  // namespace

Result associate_items(const Runs& runs, const AssociateSettings& settings, std::vector<ItemSet> targets,
                       std::vector<ItemSet> attributes, const Hooks& hooks) {
  const size_t target_sets = settings.targets.empty() ? targets.size() : settings.targets.size();
  const size_t attribute_sets = settings.attributes.empty() ? attributes.size() : settings.attributes.size();
  if (target_sets < 1 || target_sets > 2 || attribute_sets != 2) {
    fail<UsageError>(
        "⟦targets⟧ takes one set or two, and ⟦attributes⟧ two, but they have {} and {}; name the vectors first",
        target_sets, attribute_sets);
  }
  const std::string& encoding = settings.vectors.runs.lists.encoding;
  Association association;
  std::vector<std::string> items;
  association.targets = sets_of(settings.targets, std::move(targets), encoding, items, hooks);
  association.items.resize(items.size());
  association.attributes = sets_of(settings.attributes, std::move(attributes), encoding, items, hooks);
  bool is_first = true;
  const auto evidence =
      for_each_run(runs.series, items, settings.vectors, hooks, [&](const WordSpace& run, ItemVectors made) {
        if (std::exchange(is_first, false)) {
          drop_repeats(association.targets, made.evidence, hooks);
          drop_repeats(association.attributes, made.evidence, hooks);
        }
        associate_in_run(association, made, run.name(), settings, hooks);
      });
  Result result("associate", "Association test", runs, association_method(association, runs.spread(), settings),
                runs.spread());
  describe_association(result, association, evidence, runs.spread());
  return result;
}

}  // namespace shardvec
