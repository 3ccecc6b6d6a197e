// Private copies of the most frequent rows, so that threads do not fight over their cache lines.
#pragma once

#include "corpus/pack.hpp"
#include "kernels/update.hpp"
#include "model/model.hpp"
#include "train/run_settings.hpp"

namespace shardvec {

// Of each table, when threads keep private copies by default.
inline constexpr uint32_t kFewestHotRows = 128;
inline constexpr uint32_t kMostHotRows = 1024;

struct HotRowPolicy {
  uint32_t rows = 0;     // of each table
  uint32_t batches = 1;  // between flushes; the end of a block is one too
};

HotRowPolicy hot_row_policy(const RunSettings& run, const Pack& pack);

// One thread's, of one table.
class HotRows {
 public:
  HotRows(const Table& shared, size_t count);

  // Writes each number's address to `rows`: its copy's if it is hot, and otherwise the shared row's.
  void bind(std::span<const uint32_t> numbers, Row* rows) const;
  // Merges what was trained into the shared rows, and brings the copies up to date.
  void flush();

 private:
  const Table& shared_;
  Table copies_;
  Table originals_;
  Matrix scratch_;
};

}  // namespace shardvec
