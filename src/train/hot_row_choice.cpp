#include "train/hot_row_choice.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace shardvec {
namespace {

struct Traffic {
  BySide<std::vector<double>> uses;  // of each row, in a batch
  double batches_in_block = 0;
};

Traffic sample_traffic(const Task& task, IoMode io, size_t rows) {
  constexpr uint64_t kBlocks = 2;
  const size_t words = task.lexicon.words.size();
  Traffic traffic{{std::vector<double>(std::min(rows, words)),
                   std::vector<double>(std::min(rows, words * task.settings.outputs_per_word()))}};
  Planner planner(task, io);
  const uint64_t blocks = std::min(kBlocks, task.schedule.positions());
  double batches = 0;
  for (uint64_t position = 0; position < blocks; ++position) {
    for (planner.load(position); planner.done() < planner.size(); ++batches) {
      const Plan plan = planner.plan(planner.size());
      for (const Side side : kSides) {
        for (const uint32_t row : plan.rows[side]) {
          if (row < traffic.uses[side].size()) ++traffic.uses[side][row];
        }
      }
    }
  }
  for (std::vector<double>& uses : traffic.uses) {
    for (double& count : uses) count /= std::max(batches, 1.0);
  }
  traffic.batches_in_block = batches / static_cast<double>(blocks);
  return traffic;
}

// A copy is as stale as the uses that other threads make of its row between two flushes. So more threads hold the
// busiest rows for fewer batches, and a tier with a tenth of their traffic is held ten times as long. It is worth
// copying if it is used a few times meanwhile.
std::vector<HotTier> tiers_for(std::span<const double> uses, double batches_in_stretch, const RunSettings& run) {
  constexpr double kStaleBatches = 40;
  constexpr double kFewestUses = 2;
  constexpr size_t kFirstTier = 32;
  std::vector<HotTier> tiers;
  double busiest = 0;
  for (size_t begin = 0, end = 0; begin < uses.size(); begin = end) {
    end = std::min(std::max(2 * begin, kFirstTier), uses.size());
    const double mean = std::reduce(uses.begin() + begin, uses.begin() + end) / static_cast<double>(end - begin);
    busiest = std::max(busiest, mean);
    const double allowed = std::max(1.0, kStaleBatches / run.threads) * (mean > 0 ? busiest / mean : 1);
    if (!run.hot_rows && mean * std::min(allowed, batches_in_stretch) < kFewestUses) break;
    tiers.push_back({static_cast<uint32_t>(end), static_cast<uint32_t>(std::min(allowed, kStaleBatches))});
  }
  return tiers;
}

}  // namespace

BySide<std::vector<HotTier>> choose_hot_tiers(const Task& task, const RunSettings& run, double stretch) {
  constexpr uint32_t kCrowd = 8;
  constexpr double kLongStretchTokens = 14'000;
  // A few threads meet seldom, and gain only if a stretch is long enough to repay the flush at its end.
  const bool pays =
      run.threads >= kCrowd || (run.threads > 1 && stretch * task.pack.tokens_in_block() >= kLongStretchTokens);
  const uint32_t rows = run.hot_rows.value_or(pays ? kMostHotRows : 0);
  // Every example changes the position weights.
  std::vector<HotTier> positions;
  if (run.threads > 1 && run.hot_rows != 0U && task.settings.position_weights)
    positions = {{task.settings.position_rows(), 1}};
  if (rows == 0) return {{{}, {}, positions}};
  const Traffic traffic = sample_traffic(task, run.io, rows);
  return {tiers_for(traffic.uses[kInputSide], stretch * traffic.batches_in_block, run),
          tiers_for(traffic.uses[kOutputSide], stretch * traffic.batches_in_block, run), positions};
}

HotTables hot_tables(const Task& task, const Model& model, const RunSettings& run, double stretch) {
  const auto tiers = choose_hot_tiers(task, run, stretch);
  return by_side([&](Side side) { return HotTable(model[side], tiers[side]); });
}

}  // namespace shardvec
