// The Word Embedding Association Test, and its single-word form.
#pragma once

#include "analysis/finding.hpp"
#include "analysis/items.hpp"

namespace shardvec {

struct AssociateSettings {
  SHARDVEC_SETTING(std::vector<std::string>, targets, {}, "Two files of items to compare, or one to test item by item",
                   takes("X [Y]").required());
  SHARDVEC_SETTING(std::vector<std::string>, attributes, {},
                   "Two files of items, such as pleasant and unpleasant words", takes("A B").required());
  SHARDVEC_SETTING(uint32_t, permutations, 10000, "Divisions to draw; if there are no more, all are tried", range(1));
  SHARDVEC_SETTING(uint64_t, seed, 1, "Seeds the permutations");
  SHARDVEC_GROUP(ItemSettings, vectors);

  std::vector<std::string> paths() const;
};

struct ItemSet {
  std::string name;
  std::vector<std::string> items;
};

struct TestFigures {
  Figure leaning = Figure::within(-4, 4);  // of an item, or one set's mean less the other's
  Figure effect_size;
  Figure p = Figure::within(0, 1);
  Figure p_two_sided = Figure::within(0, 1);
};

struct Association {
  struct Set {
    std::string name;
    std::vector<size_t> rows;  // in the evidence, without repeats
  };

  bool has_two_targets() const { return sets.size() == 4; }
  std::span<const Set> targets() const { return std::span(sets).first(sets.size() - 2); }
  std::span<const Set> attributes() const { return std::span(sets).last(2); }

  std::vector<Set> sets;
  std::vector<ItemEvidence> evidence;
  TestFigures overall;             // of two sets of targets
  std::vector<TestFigures> items;  // of each target
  bool is_exact = false;           // of the overall test, or else of the items'
};

// Files in the settings take the place of `targets` or `attributes`.
Association associate_items(const Runs& runs, const AssociateSettings& settings, std::vector<ItemSet> targets,
                            std::vector<ItemSet> attributes, const Hooks& hooks);

Finding association_finding(const Association& association, const Runs& runs, const AssociateSettings& settings);

}  // namespace shardvec
