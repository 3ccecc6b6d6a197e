// A fixed number of logical workers train one batch each in every round, on however many threads there are.
// Plans do not depend on the weights, so the rows that two workers will touch are known beforehand. Only those are
// copied, and merged in the workers' order afterwards; a row that one worker has to itself is trained in place.
#include <algorithm>
#include <bit>
#include <cstring>

#include "core/parallel.hpp"
#include "kernels/merge.hpp"
#include "train/trainer.hpp"

namespace shardvec {
namespace {

// A set of rows, 64 to a group.
using RowSet = std::vector<uint64_t>;
constexpr size_t kGroupRows = 64;

// std::popcount is a library call where the instruction is not known to exist.
constexpr size_t count_bits(uint64_t bits) {
  bits -= bits >> 1 & 0x5555555555555555;
  bits = (bits & 0x3333333333333333) + (bits >> 2 & 0x3333333333333333);
  return ((bits + (bits >> 4)) & 0x0f0f0f0f0f0f0f0f) * 0x0101010101010101 >> 56;
}

// Rows are fetched this far ahead of the one being copied or merged.
constexpr size_t kRowLead = 4;

void append_rows(std::vector<uint32_t>& rows, size_t group, uint64_t members) {
  for (; members != 0; members &= members - 1)
    rows.push_back(static_cast<uint32_t>(group * kGroupRows + std::countr_zero(members)));
}

// One worker's rows in one table, for one round.
class PrivateRows {
 public:
  PrivateRows(const Table& shared, size_t most_rows)
      : shared_(shared),
        rows_(divide_up(shared.rows(), kGroupRows)),
        first_slot_(rows_.size()),
        copies_(std::min(most_rows, shared.rows()), shared.dim()) {}

  uint64_t group(size_t index) const { return rows_[index]; }

  void claim(std::span<const uint32_t> rows) {
    std::ranges::fill(rows_, 0U);
    for (const uint32_t row : rows) rows_[row / kGroupRows] |= uint64_t{1} << row % kGroupRows;
  }

  // From here on the set holds only the rows that were copied.
  void copy_contested(const RowSet& contested) {
    copied_.clear();
    for (size_t index = 0; index < rows_.size(); ++index) {
      rows_[index] &= contested[index];
      first_slot_[index] = static_cast<uint32_t>(copied_.size());
      append_rows(copied_, index, rows_[index]);
    }
    for (size_t slot = 0; slot < copied_.size(); ++slot) {
      if (slot + kRowLead < copied_.size()) shared_.prefetch(copied_[slot + kRowLead]);
      std::memcpy(copies_.row(slot), shared_.row(copied_[slot]), shared_.row_bytes());
    }
  }

  bool has_copy(size_t row) const { return (rows_[row / kGroupRows] >> row % kGroupRows & 1) != 0; }

  Row locate(size_t row) const {
    if (!has_copy(row)) return shared_.row(row);
    const uint64_t earlier = rows_[row / kGroupRows] & ((uint64_t{1} << row % kGroupRows) - 1);
    return copies_.row(first_slot_[row / kGroupRows] + count_bits(earlier));
  }

 private:
  const Table& shared_;
  RowSet rows_;
  std::vector<uint32_t> first_slot_;
  std::vector<uint32_t> copied_;
  Table copies_;
};

struct Lane {
  Lane(const Task& task, const Model& model, const RunSettings& run)
      : worker(task, model, run, {}),
        rows{PrivateRows(model[kInputSide], worker.most_rows(kInputSide)),
             PrivateRows(model[kOutputSide], worker.most_rows(kOutputSide))} {}

  Worker worker;
  BySide<PrivateRows> rows;
};

class DeterministicTrainer : public Trainer {
 public:
  DeterministicTrainer(const Task& task, const Model& model, const RunSettings& run)
      : task_(task), model_(model), threads_(run.threads), scratch_(run.threads, task.settings.dim) {
    const size_t lanes = std::min<size_t>(task.settings.logical_workers, task.pack.blocks().size());
    while (lanes_.size() < lanes) lanes_.push_back(std::make_unique<Lane>(task, model, run));
    for (const Side side : kSides) contested_[side].resize(divide_up(model[side].rows(), kGroupRows));
  }

  void run(TrainState& state, const TrainControl& control) override {
    do {
      active_ = std::span(lanes_).first(std::min<uint64_t>(lanes_.size(), task_.schedule.positions() - state.position));
      train_blocks(state.position);
      for (const auto& lane : active_) state.epochs[lane->worker.epoch()] += lane->worker.tally();
      state.position += active_.size();
      control.observe(state.position, active_.back()->worker.tally());
    } while (state.position < task_.schedule.positions() && !control.should_pause());
  }

 private:
  template <class Work>
  void for_each_lane(Work work) {
    parallel_for(active_.size(), threads_, [&](size_t index) { work(*active_[index], index); });
  }

  // Changes that agree count once in a merge, so a run of few rounds learns little, however many words they hold.
  size_t rounds_in_step() const {
    constexpr uint64_t kFewestRoundsInRun = 3000;
    constexpr uint64_t kFewestWordsInRound = 16;
    size_t words = 0;
    for (const auto& lane : active_) words = std::max(words, lane->worker.planner().size());
    const uint64_t wanted =
        lanes_.size() > 1 ? divide_up(kFewestRoundsInRun * lanes_.size(), task_.schedule.positions()) : 0;
    return std::max(divide_up(words, lanes_.front()->worker.planner().batch_words()),
                    std::min(wanted, words / kFewestWordsInRound));
  }

  void train_blocks(uint64_t first_position) {
    for_each_lane([&](Lane& lane, size_t index) {
      lane.worker.planner().read_ahead(first_position + index + kReadAheadTurns * lanes_.size());
      lane.worker.load(first_position + index);
    });
    const size_t rounds = rounds_in_step();
    for (size_t round = 1; round <= rounds; ++round) {
      for_each_lane([&](Lane& lane, size_t) {
        const Plan& plan = lane.worker.plan(lane.worker.planner().size() * round / rounds);
        for (const Side side : kSides) lane.rows[side].claim(plan.rows[side]);
      });
      for (const Side side : kSides) find_contested(side);
      for_each_lane([&](Lane& lane, size_t) {
        for (const Side side : kSides) {
          lane.rows[side].copy_contested(contested_[side]);
          lane.worker.bind(side, [&rows = lane.rows[side]](uint32_t row) { return rows.locate(row); });
        }
        lane.worker.train(0);
      });
      parallel_for(threads_, threads_, [&](size_t part) {
        for (const Side side : kSides) merge_contested(side, part);
      });
    }
  }

  void find_contested(Side side) {
    constexpr size_t kGroupsPerJob = 2048;
    parallel_ranges(contested_[side].size(), kGroupsPerJob, threads_, [&](size_t begin, size_t end) {
      std::array<uint64_t, kGroupsPerJob> once{};
      uint64_t* const twice = &contested_[side][begin];
      std::fill_n(twice, end - begin, 0U);
      for (const auto& lane : active_) {
        for (size_t at = 0; at < end - begin; ++at) {
          const uint64_t claimed = lane->rows[side].group(begin + at);
          twice[at] |= once[at] & claimed;
          once[at] |= claimed;
        }
      }
    });
  }

  // Contested rows crowd the first groups, so parts take groups in turn.
  void merge_contested(Side side, size_t part) {
    thread_local std::vector<uint32_t> rows;
    rows.clear();
    for (size_t index = part; index < contested_[side].size(); index += threads_)
      append_rows(rows, index, contested_[side][index]);
    std::array<const float*, kMaxLogicalWorkers> copies{};
    for (size_t at = 0; at < rows.size(); ++at) {
      if (at + kRowLead < rows.size()) model_[side].prefetch(rows[at + kRowLead]);
      size_t count = 0;
      for (const auto& lane : active_) {
        if (lane->rows[side].has_copy(rows[at]))
          copies[count++] = reinterpret_cast<const float*>(lane->rows[side].locate(rows[at]));
      }
      merge_copies(model_[side].row(rows[at]), std::span(copies).first(count), scratch_.stride(),
                   scratch_.row(part).data());
    }
  }

  const Task& task_;
  const Model& model_;
  unsigned threads_;
  std::vector<std::unique_ptr<Lane>> lanes_;
  std::span<std::unique_ptr<Lane>> active_;
  BySide<RowSet> contested_;
  Matrix scratch_;
};

}  // namespace

std::unique_ptr<Trainer> make_deterministic_trainer(const Task& task, const Model& model, const RunSettings& run) {
  return std::make_unique<DeterministicTrainer>(task, model, run);
}

}  // namespace shardvec
