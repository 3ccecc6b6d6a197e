#include "train/hot_rows.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numeric>

#include "kernels/row_sweeps.hpp"

namespace shardvec {
namespace {

struct Traffic {
  BySide<std::vector<double>> uses;  // of each row, in a batch
  double batches_in_block = 0;
};

Traffic sample_traffic(const Task& task, const Composition& composition, IoMode io, size_t rows) {
  constexpr uint64_t kBlocks = 2;
  const size_t words = task.lexicon.words.size();
  Traffic traffic{{std::vector<double>(std::min<size_t>(rows, composition.rows())),
                   std::vector<double>(std::min(rows, words * task.settings.outputs_per_word()))}};
  Planner planner(task, io);
  const uint64_t blocks = std::min(kBlocks, task.schedule.positions());
  double batches = 0;
  for (uint64_t position = 0; position < blocks; ++position) {
    for (planner.load(position); planner.done() < planner.size(); ++batches) {
      const Plan plan = planner.plan(planner.size());
      for (const Side side : kSides) {
        const auto count = [&uses = traffic.uses[side]](uint32_t row) {
          if (row < uses.size()) ++uses[row];
        };
        for (const uint32_t number : plan.rows[side]) {
          if (side != kInputSide || composition.is_plain()) {
            count(number);
          } else {
            std::ranges::for_each(composition.parts(number), count, &Composition::Part::row);
          }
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
std::vector<HotTier> tiers_for(std::span<const double> uses, double batches_in_stretch, double batches_in_run,
                               const RunSettings& run) {
  constexpr double kStaleBatches = 40;
  constexpr double kFewestUses = 2;
  constexpr size_t kFirstTier = 32;
  // Copies that agree count once, so a row learns only as fast as it is merged. A short run on many threads
  // cannot merge that often even after every batch, and copies fewer rows instead.
  const double fewest_merges = std::min(500.0, 12.5 * run.threads);
  const double longest = batches_in_run / run.threads / fewest_merges;
  std::vector<HotTier> tiers;
  double busiest = 0;
  for (size_t begin = 0, end = 0; begin < uses.size(); begin = end) {
    end = std::min(std::max(2 * begin, kFirstTier), uses.size());
    const double mean = std::reduce(uses.begin() + begin, uses.begin() + end) / static_cast<double>(end - begin);
    busiest = std::max(busiest, mean);
    const double allowed =
        std::min(longest, std::max(1.0, kStaleBatches / run.threads) * (mean > 0 ? busiest / mean : 1));
    if (!run.hot_rows && mean * std::min(allowed, batches_in_stretch) < kFewestUses) break;
    tiers.push_back({static_cast<uint32_t>(end), static_cast<uint32_t>(std::clamp(allowed, 1.0, kStaleBatches))});
  }
  return tiers;
}

}  // namespace

BySide<std::vector<HotTier>> choose_hot_tiers(const Task& task, const Composition& composition, const RunSettings& run,
                                              double stretch) {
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
  const Traffic traffic = sample_traffic(task, composition, run.io, rows);
  const auto tiers_of = [&](Side side) {
    return tiers_for(traffic.uses[side], stretch * traffic.batches_in_block,
                     static_cast<double>(task.schedule.positions()) * traffic.batches_in_block, run);
  };
  return {tiers_of(kInputSide), tiers_of(kOutputSide), positions};
}

HotTables hot_tables(const Task& task, const Model& model, const RunSettings& run, double stretch) {
  const auto tiers = choose_hot_tiers(task, model.composition, run, stretch);
  return by_side([&](Side side) { return HotTable(model[side], tiers[side]); });
}

HotRows::HotRows(const HotTable& hot, unsigned thread)
    : hot_(hot),
      thread_(thread),
      copies_(hot.rows(), hot.table_.dim()),
      originals_(copies_.rows(), copies_.dim()),
      scratch_(1, copies_.dim()) {
  // Both tables start as zeros, so this finds nothing trained.
  flush();
}

void HotRows::bind(std::span<const uint32_t> numbers, Row* rows) const {
  const size_t count = copies_.rows();
  const size_t stride = copies_.stride();
  // Whether a row is hot is a coin toss, so it picks from an array rather than by a branch.
  const std::array<Row, 2> first_rows = {hot_.table_.row(0), copies_.row(0)};
  for (const uint32_t number : numbers) *rows++ = first_rows[number < count ? 1 : 0] + number * stride;
}

// Each thread starts at a row of its own, or they would queue behind one another for every lock.
void HotRows::flush(uint32_t batches) {
  uint32_t begin = 0;
  for (const HotTier& tier : hot_.tiers_) {
    if (batches % tier.batches == 0) {
      const uint32_t first = begin + Random(thread_).below(tier.end - begin);
      for (uint32_t row = first; row < tier.end; ++row) flush_row(row);
      for (uint32_t row = begin; row < first; ++row) flush_row(row);
    }
    begin = tier.end;
  }
}

// Every thread pushes a hot row the same way from the same stale start, so adding their changes up would overshoot.
// The shared row is merged as one more copy instead.
void HotRows::flush_row(size_t row) {
  const size_t bytes = copies_.row_bytes();
  float* const original = originals_.row(row);
  float* const shared = hot_.table_.row(row);
  // Before the lock, which would hold the loads back.
  prefetch_rows(copies_.stride(), shared);
  const bool trained = std::memcmp(copies_.row(row), original, bytes) != 0;
  {
    const std::lock_guard<std::mutex> lock(hot_.locks_[row]);
    if (trained) {
      const std::array<const float*, 2> versions = {shared, copies_.row(row)};
      merge_copies(original, versions, copies_.stride(), scratch_.data());
      std::memcpy(shared, original, bytes);
    } else {
      std::memcpy(original, shared, bytes);
    }
  }
  std::memcpy(copies_.row(row), original, bytes);
}

}  // namespace shardvec
