// Which rows each thread trains in a private copy, and for how long, from their traffic in a sample of the run.
#pragma once

#include "train/hot_rows.hpp"
#include "train/planner.hpp"
#include "train/run_settings.hpp"

namespace shardvec {

// Of each table, by default. More would crowd the rest out of a core's cache.
inline constexpr uint32_t kMostHotRows = 1024;

// `stretch` is the share of a block, at most all, after which a thread must flush every row.
BySide<std::vector<HotTier>> choose_hot_tiers(const Task& task, const Composition& composition, const RunSettings& run,
                                              double stretch = 1);
HotTables hot_tables(const Task& task, const Model& model, const RunSettings& run, double stretch = 1);

inline uint32_t most_rows(const HotTables& hot) { return std::max(hot[kInputSide].rows(), hot[kOutputSide].rows()); }

}  // namespace shardvec
