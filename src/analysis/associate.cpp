#include "analysis/associate.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include "analysis/permutation.hpp"
#include "core/error.hpp"
#include "core/parallel.hpp"
#include "corpus_tools/normalize.hpp"
#include "vectors/fields.hpp"
#include "vectors/item_files.hpp"

namespace shardvec {
namespace {

std::vector<ItemSet> read_item_sets(std::span<const std::string> paths, const Hooks& hooks) {
  std::vector<ItemSet> sets;
  for (const std::string& path : paths) sets.push_back({path, read_items(path, {}, hooks)});
  return sets;
}

// A repeat would count as fresh evidence in the test.
void add_item_sets(std::span<const ItemSet> rivals, std::vector<Association::Set>& sets,
                   std::vector<std::string>& items, const Hooks& hooks) {
  std::set<std::string> earlier;
  for (const ItemSet& set : rivals) {
    const size_t begin = items.size();
    std::set<std::string> own;
    for (const std::string& item : set.items) {
      const std::string key = spellings_to_try(item).back();
      if (earlier.contains(key)) hooks.say(Level::warning, "'{}' is in both {} and {}", item, rivals[0].name, set.name);
      if (own.insert(key).second) items.push_back(item);
    }
    if (const size_t repeats = set.items.size() - own.size(); repeats > 0) {
      hooks.say(Level::warning, "{}: items left out because they repeat an earlier one: {}", set.name, repeats);
    }
    sets.push_back({set.name, begin, items.size()});
    earlier = std::move(own);
  }
}

// The rows of two sets' items that have vectors, the first set's first.
struct RivalRows {
  RivalRows(std::span<const Association::Set> sets, const ItemVectors& items, const std::string& run) {
    for (const Association::Set& set : sets) {
      first = rows.size();
      for (size_t row = set.begin; row < set.end; ++row) {
        if (items.evidence[row].has_vector()) rows.push_back(row);
      }
      if (rows.size() == first) fail("{}: none of its items has a vector in {}; write one item a line", set.name, run);
    }
  }

  std::vector<size_t> rows;
  size_t first = 0;
};

void add_difference(TestFigures& figures, std::span<const double> values, size_t first,
                    const AssociateSettings& settings) {
  const GroupDifference found = compare_groups(values, first, settings.permutations, settings.seed);
  // The bounds must hold for every run, and runs may differ in their words.
  const double earlier = std::isinf(figures.effect_size.highest) ? 0 : figures.effect_size.highest;
  figures.effect_size.highest = std::max(earlier, largest_effect_size(values.size(), first));
  figures.effect_size.lowest = -figures.effect_size.highest;
  figures.effect_size.add(found.effect_size);
  figures.p.add(found.p);
  figures.p_two_sided.add(found.p_two_sided);
}

void associate_in_run(Association& result, const ItemVectors& items, const std::string& run,
                      const AssociateSettings& settings) {
  const RivalRows targets(result.targets(), items, run);
  const RivalRows attributes(result.attributes(), items, run);
  std::vector<double> leanings(targets.rows.size());
  parallel_for(leanings.size(), settings.vectors.runs.threads, [&](size_t i) {
    std::vector<double> cosines;
    for (const size_t row : attributes.rows)
      cosines.push_back(dot(items.matrix.row(targets.rows[i]), items.matrix.row(row)));
    const auto mean = [](std::span<const double> some) {
      return std::accumulate(some.begin(), some.end(), 0.0) / static_cast<double>(some.size());
    };
    leanings[i] = mean(std::span(cosines).first(attributes.first)) - mean(std::span(cosines).subspan(attributes.first));
    add_difference(result.items[targets.rows[i]], cosines, attributes.first, settings);
  });
  for (size_t row = 0; row < result.items.size(); ++row) {
    if (items.evidence[row].has_vector()) continue;
    TestFigures& figures = result.items[row];
    for (Figure* figure : {&figures.effect_size, &figures.p, &figures.p_two_sided}) figure->add(std::nan(""));
  }
  if (result.has_two_targets()) add_difference(result.overall, leanings, targets.first, settings);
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
  if (!settings.targets.empty()) targets = read_item_sets(settings.targets, hooks);
  if (!settings.attributes.empty()) attributes = read_item_sets(settings.attributes, hooks);
  Association result;
  std::vector<std::string> items;
  add_item_sets(targets, result.sets, items, hooks);
  result.items.resize(items.size());
  add_item_sets(attributes, result.sets, items, hooks);
  result.evidence = for_each_run(
      runs.series, items, settings.vectors, hooks,
      [&](const WordSpace& run, ItemVectors made) { associate_in_run(result, made, run.name(), settings); });
  return result;
}

}  // namespace shardvec
