// Private copies of the most frequent rows, so that threads do not fight over their cache lines.
#pragma once

#include <mutex>
#include <vector>

#include "train/planner.hpp"
#include "train/run_settings.hpp"

namespace shardvec {

// The rows from the end of the tier before, which are flushed together.
struct HotTier {
  uint32_t end;
  uint32_t batches;  // between flushes
};

// What all threads share of one table's hot rows. While they train, such a row is touched only under its lock.
class HotTable {
 public:
  explicit HotTable(const Table& table, std::vector<HotTier> tiers = {})
      : table_(table), tiers_(std::move(tiers)), locks_(rows()) {}

  uint32_t rows() const { return tiers_.empty() ? 0 : tiers_.back().end; }

 private:
  friend class HotRows;
  struct alignas(kCacheLine) Lock : std::mutex {};

  const Table& table_;
  std::vector<HotTier> tiers_;
  mutable std::vector<Lock> locks_;
};

using HotTables = BySide<HotTable>;

// Of each table, by default. More would crowd the rest out of a core's cache.
inline constexpr uint32_t kMostHotRows = 1024;

// Which rows each thread trains in a private copy, and for how long, from their traffic in a sample of the run.
// `stretch` is the share of a block, at most all, after which a thread must flush every row.
BySide<std::vector<HotTier>> choose_hot_tiers(const Task& task, const Composition& composition, const RunSettings& run,
                                              double stretch = 1);
HotTables hot_tables(const Task& task, const Model& model, const RunSettings& run, double stretch = 1);

inline uint32_t most_rows(const HotTables& hot) { return std::max(hot[kInputSide].rows(), hot[kOutputSide].rows()); }

// One thread's copies, of one table.
class HotRows {
 public:
  HotRows(const HotTable& hot, unsigned thread);

  // Writes each number's address to `rows`: its copy's if it is hot, and otherwise the shared row's.
  void bind(std::span<const uint32_t> numbers, Row* rows) const;
  // Merges what was trained into the shared rows, and brings the copies up to date: those of the tiers that are due
  // after that many batches, and by default all.
  void flush(uint32_t batches = 0);

 private:
  void flush_row(size_t row);

  const HotTable& hot_;
  unsigned thread_;
  Table copies_;
  Table originals_;
  Matrix scratch_;
};

}  // namespace shardvec
