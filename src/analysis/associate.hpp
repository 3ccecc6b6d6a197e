// The Word Embedding Association Test, and its single-word form.
#pragma once

#include "analysis/items/items.hpp"

namespace shardvec {

struct AssociateSettings {
  SHARDVEC_SETTING(std::vector<std::string>, targets, {}, "Two files of items to compare, or one to test item by item",
                   takes("X [Y]").required());
  SHARDVEC_SETTING(std::vector<std::string>, attributes, {},
                   "Two files of items, such as pleasant and unpleasant words", takes("A B").required());
  SHARDVEC_SETTING(uint32_t, permutations, 10000, "Divisions to draw; if there are no more, all are tried", range(1));
  SHARDVEC_SETTING(uint64_t, seed, 1, "Seeds the permutations");
  SHARDVEC_GROUP(ItemSettings, vectors);
  SHARDVEC_DECLARE(options.bind(vectors.documents), options.at("where").needs("corpus", "whose documents it chooses"));
};

struct ItemSet {
  std::string name;
  std::vector<std::string> items;
};

// Files in the settings take the place of `targets` or `attributes`.
Result associate_items(const Runs& runs, const AssociateSettings& settings, std::vector<ItemSet> targets,
                       std::vector<ItemSet> attributes, const Hooks& hooks);

}  // namespace shardvec
