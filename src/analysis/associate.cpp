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
  void add(const GroupDifference& plain, const GroupDifference& adjusted, double largest_effect) {
    leaning.add(plain.difference);
    adjusted_leaning.add(adjusted.difference);
    effect_size.add(plain.effect_size);
    // The bounds must hold for every run, and runs may differ in their words.
    effect_size.highest = std::max(effect_size.highest, largest_effect);
    effect_size.lowest = -effect_size.highest;
  }
  void put(Json& row, const Spread& spread) const {
    spread.put(row, "leaning", leaning);
    spread.put(row, "adjusted_leaning", adjusted_leaning);
    spread.put(row, "effect_size", effect_size);
    Spread().put(row, "p", {{test.p}});
    Spread().put(row, "p_two_sided", {{test.p_two_sided}});
  }

  Figure leaning = Figure::within(-4, 4);  // of an item, or one set's mean less the other's
  Figure adjusted_leaning = Figure::within(-8, 8);
  Figure effect_size = {{}, 0, 0, true};
  PermutationTest test = {std::nan(""), std::nan("")};
};

constexpr double kNone = std::numeric_limits<double>::quiet_NaN();
constexpr GroupDifference kNoDifference = {kNone, kNone};

struct Association {
  struct Set {
    std::string name;
    std::vector<size_t> rows;  // among all the sets' items, without repeats
  };
  std::vector<Set> targets;
  std::vector<Set> attributes;
  TestFigures overall;             // of two sets of targets
  std::vector<TestFigures> items;  // of each target
  Figure adjusted_effect_size = {.is_standardized = true};
  Figure frequency_correlation = Figure::within(-1, 1);
  // By target and attribute, in each run on the whole corpus.
  std::vector<std::vector<Figure>> cosines;
  bool is_exact = true;  // of the overall test, or else of the items'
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

// The values that the items of one set or two have, the first set's first.
struct Rivals {
  Rivals(std::span<const Association::Set> sets, const std::function<double(size_t row)>& value_of) {
    for (const Association::Set& set : sets) {
      first = values.size();
      for (const size_t row : set.rows) {
        if (const double value = value_of(row); !std::isnan(value)) values.push_back(value);
      }
    }
  }
  bool has_both() const { return first > 0 && first < values.size(); }
  GroupDifference compare() const { return has_both() ? compare_groups(values, first) : kNoDifference; }
  double largest_effect() const { return has_both() ? largest_effect_size(values.size(), first) : 0; }

  std::vector<double> values;
  size_t first = 0;
};

// The mean leaning of the words near each rank, without the test's own items.
class UsualLeanings {
 public:
  UsualLeanings(const Association& association, const WordSpace& run, const ItemVectors& items)
      : rows_(run.matrix()), direction_(rows_.dim()) {
    float sign = 1;
    for (const Association::Set& set : association.attributes) {
      const auto known = std::ranges::count_if(set.rows, [&](size_t row) { return items.evidence[row].has_vector(); });
      for (const size_t row : set.rows)
        add_scaled(direction_, items.matrix.row(row).data(), sign / static_cast<float>(known));
      sign = -1;
    }
    for (const ItemEvidence& item : items.evidence) own_.insert(rank_of(item));
  }

  // What is no word of the vectors is rarer than them all.
  size_t rank_of(const ItemEvidence& item) const {
    return item.known_words == 0 || item.is_composed ? rows_.rows() : item.rarest_row;
  }

  double at(size_t rank) const {
    constexpr size_t kLeastReach = 25;
    constexpr size_t kMostPeers = 1000;
    // As far on each side, or a trend would bias the mean.
    const size_t reach = kLeastReach + std::min(rank / 5, rows_.rows() - rank);
    Figure peers;
    for (size_t row = rank - std::min(rank, reach); row < std::min(rank + reach, rows_.rows());
         row += divide_up(2 * reach, kMostPeers)) {
      if (!own_.contains(row) && has_vector(rows_.row(row))) peers.add(dot(rows_.row(row), direction_));
    }
    return peers.mean();
  }

 private:
  const Matrix& rows_;
  std::vector<float> direction_;
  std::set<size_t> own_;
};

void associate_in_run(Association& result, const WordSpace& run, const ItemVectors& items, unsigned threads) {
  const auto has = [&](size_t row) { return items.evidence[row].has_vector(); };
  for (const auto* sets : {&result.targets, &result.attributes}) {
    for (const Association::Set& set : *sets) {
      if (!run.resample() && std::ranges::none_of(set.rows, has))
        fail("{}: none of its items has a vector in {}; write one item a line", set.name, run.name());
    }
  }
  const UsualLeanings usual(result, run, items);
  parallel_for(result.items.size(), threads, [&](size_t target) {
    const Rivals cosines(result.attributes, [&](size_t row) {
      const double value = has(target) && has(row) ? dot(items.matrix.row(target), items.matrix.row(row)) : kNone;
      if (!run.resample()) result.cosines[target][row - result.items.size()].add(value);
      return value;
    });
    const GroupDifference found = cosines.compare();
    result.items[target].add(found, {found.difference - usual.at(usual.rank_of(items.evidence[target])), kNone},
                             cosines.largest_effect());
  });
  const auto leaning_of = [&](size_t row) { return result.items[row].leaning.values.back(); };
  const Rivals leanings(result.targets, leaning_of);
  const Rivals adjusted(result.targets, [&](size_t row) { return result.items[row].adjusted_leaning.values.back(); });
  const Rivals frequencies(result.targets, [&](size_t row) {
    return std::isnan(leaning_of(row)) ? kNone : -static_cast<double>(usual.rank_of(items.evidence[row]));
  });
  result.overall.add(leanings.compare(), adjusted.compare(), leanings.largest_effect());
  result.adjusted_effect_size.add(adjusted.compare().effect_size);
  result.frequency_correlation.add(spearman(leanings.values, frequencies.values));
}

// Once, on the whole corpus's cosines, or on their means over the runs.
void test_association(Association& result, const AssociateSettings& settings, const Hooks& hooks) {
  std::mutex mutex;
  size_t furthest = 0;
  std::vector<double> leanings(result.items.size());
  const auto test = [&](const Rivals& rivals, size_t item) {
    if (!rivals.has_both()) return PermutationTest{kNone, kNone};
    return test_groups(rivals.values, rivals.first, settings.permutations, settings.seed, [&] {
      const std::lock_guard lock(mutex);
      furthest = std::max(furthest, item);
      result.is_exact = tries_every_division(rivals.values.size(), rivals.first, settings.permutations);
      if (hooks.progress) hooks.progress({"testing", "items", furthest, leanings.size()});
    });
  };
  parallel_for(leanings.size(), settings.vectors.runs.threads, [&](size_t target) {
    const Rivals cosines(result.attributes,
                         [&](size_t row) { return result.cosines[target][row - leanings.size()].mean(); });
    leanings[target] = cosines.compare().difference;
    result.items[target].test = test(cosines, target);
  });
  result.overall.test = test({result.targets, [&](size_t row) { return leanings[row]; }}, leanings.size());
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
  if (spread.runs > 1 && !spread.has_intervals())
    method.add("Each p-value was computed once, on the runs' mean cosines.");
  if (spread.has_intervals())
    method.add(
        "An effect size's variance included half the squared difference between the whole corpus and the mean of its "
        "halves.");
  return method.add(
      "Adjusted figures subtract from each target's leaning the mean leaning of words of like frequency.");
}

ResultColumns test_columns(ResultColumns before, const Spread& spread) {
  before.emplace_back("p");
  return spread.columns(before, "effect_size", {"leaning", "adjusted_leaning"});
}

void describe_association(Result& result, const Association& association, std::span<const ItemEvidence> evidence,
                          const Spread& spread) {
  const std::vector<Association::Set>& targets = association.targets;
  const std::string& first = association.attributes[0].name;
  const std::string& second = association.attributes[1].name;
  const TestFigures& test = association.overall;
  // With one set of targets there is no overall test, and these are null.
  test.put(result.json, targets.size() == 2 ? spread : Spread());
  (targets.size() == 2 ? spread : Spread()).put(result.json, "adjusted_effect_size", association.adjusted_effect_size);
  spread.put(result.json, "frequency_correlation", association.frequency_correlation);
  result.json["exact"] = association.is_exact;
  const std::string of_frequency =
      std::isnan(association.frequency_correlation.mean())
          ? ""
          : fmt::format("\nThe leanings follow the targets' frequency with Spearman's r = {}.",
                        spread.in_words(association.frequency_correlation));
  if (targets.size() == 2) {
    result.headline = fmt::format("{} against {}, on {} against {}: ", targets[0].name, targets[1].name, first, second);
    result.headline += std::isnan(test.effect_size.mean())
                           ? fmt::format("the leanings differ by {}, and are too few or too alike for an effect size.",
                                         spread.in_words(test.leaning, 4))
                           : fmt::format("the effect size is {}, and one-sided p = {:.4f}.",
                                         spread.in_words(test.effect_size), test.test.p);
    result.headline += of_frequency;
    if (!std::isnan(association.adjusted_effect_size.mean()))
      result.headline += fmt::format(" With the usual leaning of each frequency taken out, the effect size is {}.",
                                     spread.in_words(association.adjusted_effect_size));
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
                                has_effects ? "" : " One word against one has no effect size.") +
                    of_frequency;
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
  association.cosines.assign(association.items.size(), std::vector<Figure>(items.size() - association.items.size()));
  bool is_first = true;
  const auto evidence =
      for_each_run(runs.series, items, settings.vectors, hooks, [&](const WordSpace& run, ItemVectors made) {
        if (std::exchange(is_first, false)) {
          drop_repeats(association.targets, made.evidence, hooks);
          drop_repeats(association.attributes, made.evidence, hooks);
        }
        associate_in_run(association, run, made, settings.vectors.runs.threads);
      });
  test_association(association, settings, hooks);
  Result result("associate", "Association test", runs, association_method(association, runs.spread(), settings),
                runs.spread());
  describe_association(result, association, evidence, runs.spread());
  return result;
}

}  // namespace shardvec
