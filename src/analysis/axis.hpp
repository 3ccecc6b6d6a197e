// Items' places between two poles, such as rich and poor.
#pragma once

#include "analysis/items/items.hpp"
#include "text/tables/lists.hpp"

namespace shardvec {

struct AxisSettings {
  SHARDVEC_SETTING(std::string, poles, "",
                   "Pairs of opposites, one pair a line; the first of each is the positive pole",
                   takes("PAIRS").required());
  SHARDVEC_SETTING(std::string, items, "", "The items to place: one a line, or a table");
  SHARDVEC_GROUP(RowChoice, rows);
  SHARDVEC_GROUP(ItemSettings, vectors);
};

struct WordAxis {
  std::vector<float> direction;  // of length 1
  std::string sentence;          // for the methods
  std::string headline;
};

// From the poles' own words alone. The space's rows must have length 1.
WordAxis find_axis(const WordSpace& space, std::span<const std::string> poles, const Hooks& hooks);

// `poles` has two items for each pair. A file in the settings takes the place of either list.
Result place_on_axis(const Runs& runs, const AxisSettings& settings, std::vector<std::string> poles,
                     std::vector<std::string> items, const Hooks& hooks);

}  // namespace shardvec
