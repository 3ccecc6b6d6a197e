#include "analysis/associate.hpp"

#include <algorithm>
#include <cmath>
#include <mutex>
#include <numeric>
#include <set>

#include "analysis/permutation.hpp"
#include "core/error.hpp"
#include "core/parallel.hpp"
#include "text/strings.hpp"
#include "text/tables/lists.hpp"

namespace shardvec {
namespace {

void add_item_sets(std::span<const std::string> paths, std::vector<ItemSet> given, const AssociateSettings& settings,
                   Association& result, std::vector<std::string>& items, const Hooks& hooks) {
  if (!paths.empty()) given.clear();
  for (const std::string& path : paths)
    given.push_back({path, read_words(path, settings.vectors.runs.lists.encoding, hooks)});
  for (const ItemSet& set : given) {
    std::vector<size_t>& rows =
        result.sets.emplace_back(Association::Set{set.name, std::vector<size_t>(set.items.size())}).rows;
    std::iota(rows.begin(), rows.end(), items.size());
    items.insert(items.end(), set.items.begin(), set.items.end());
  }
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
  const GroupDifference found = compare_groups(values, first, settings.permutations, settings.seed, now_and_then);
  // The bounds must hold for every run, and runs may differ in their words.
  const double earlier = std::isinf(figures.effect_size.highest) ? 0 : figures.effect_size.highest;
  figures.effect_size.highest = std::max(earlier, largest_effect_size(values.size(), first));
  figures.effect_size.lowest = -figures.effect_size.highest;
  figures.leaning.add(found.difference);
  figures.effect_size.add(found.effect_size);
  figures.p.add(found.p);
  figures.p_two_sided.add(found.p_two_sided);
}

void associate_in_run(Association& result, const ItemVectors& items, const std::string& run,
                      const AssociateSettings& settings, const Hooks& hooks) {
  const RivalRows targets(result.targets(), items, run);
  const RivalRows attributes(result.attributes(), items, run);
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
    if (items.evidence[row].has_vector()) continue;
    TestFigures& figures = result.items[row];
    for (Figure* figure : {&figures.leaning, &figures.effect_size, &figures.p, &figures.p_two_sided})
      figure->add(std::nan(""));
  }
  if (result.has_two_targets())
    add_difference(result.overall, leanings, targets.first, settings, [&] { report(leanings.size()); });
  const RivalRows& divided = result.has_two_targets() ? targets : attributes;
  result.is_exact = tries_every_division(divided.rows.size(), divided.first, settings.permutations);
}

}  // namespace

std::vector<std::string> AssociateSettings::paths() const {
  std::vector<std::string> all = targets;
  all.insert(all.end(), attributes.begin(), attributes.end());
  all.push_back(vectors.corpus);
  return all;
}

Association associate_items(const Runs& runs, const AssociateSettings& settings, std::vector<ItemSet> targets,
                            std::vector<ItemSet> attributes, const Hooks& hooks) {
  const size_t target_sets = settings.targets.empty() ? targets.size() : settings.targets.size();
  const size_t attribute_sets = settings.attributes.empty() ? attributes.size() : settings.attributes.size();
  if (target_sets < 1 || target_sets > 2 || attribute_sets != 2) {
    fail<UsageError>(
        "--targets takes one set or two, and --attributes two, but they have {} and {}; name the vectors first",
        target_sets, attribute_sets);
  }
  Association result;
  std::vector<std::string> items;
  add_item_sets(settings.targets, std::move(targets), settings, result, items, hooks);
  result.items.resize(items.size());
  add_item_sets(settings.attributes, std::move(attributes), settings, result, items, hooks);
  bool is_first = true;
  result.evidence =
      for_each_run(runs.series, items, settings.vectors, hooks, [&](const WordSpace& run, ItemVectors made) {
        if (std::exchange(is_first, false)) {
          drop_repeats(std::span(result.sets).first(target_sets), made.evidence, hooks);
          drop_repeats(std::span(result.sets).last(2), made.evidence, hooks);
        }
        associate_in_run(result, made, run.name(), settings, hooks);
      });
  return result;
}

}  // namespace shardvec
