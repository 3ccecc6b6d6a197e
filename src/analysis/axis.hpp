// Items' places between two poles, such as rich and poor.
#pragma once

#include <set>

#include "analysis/finding.hpp"
#include "analysis/items.hpp"
#include "text/tables/lists.hpp"

namespace shardvec {

struct AxisSettings {
  SHARDVEC_SETTING(std::string, poles, "",
                   "Pairs of opposites, one pair a line; the first of each is the positive pole",
                   takes("PAIRS").required());
  SHARDVEC_SETTING(std::string, items, "", "The items to place: one a line, or a table", required());
  SHARDVEC_GROUP(RowChoice, rows);
  SHARDVEC_GROUP(ItemSettings, vectors);

  std::vector<std::string> paths() const { return {poles, items, vectors.corpus}; }
};

struct Placement {
  std::vector<ItemEvidence> items;
  std::vector<Figure> places;
  std::vector<ItemEvidence> poles;  // two for each pair
  std::vector<Figure> agreements;   // each pair's cosine with the axis of the other pairs
  std::set<size_t> repeats;         // pairs that the vectors spell as an earlier one
};

// `poles` has two items for each pair. A file in the settings takes the place of either list.
Placement place_on_axis(const Runs& runs, const AxisSettings& settings, std::vector<std::string> poles,
                        std::vector<std::string> items, const Hooks& hooks);

Finding placement_finding(const Placement& placement, const Runs& runs, const AxisSettings& settings);

}  // namespace shardvec
