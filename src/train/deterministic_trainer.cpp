// A fixed number of logical workers train one batch each in every round, on however many threads there are.
// Plans do not depend on the weights, so the rows that two workers will touch are known beforehand. Only those are
// copied, and merged in the workers' order afterwards; a row that one worker has to itself is trained in place.
//
// The busiest rows are always copied, and merged only every few rounds.
//
// A round has two phases. In the first, each worker copies, trains, and plans its next batch. In the second, each part
// of the tables merges its copies, and finds the rows that the next batches contest.
#include <algorithm>
#include <bit>

#include "core/parallel.hpp"
#include "kernels/row_sweeps.hpp"
#include "train/private_rows.hpp"
#include "train/trainer.hpp"

namespace shardvec {
namespace {

struct Lane {
  Lane(const Task& task, const Model& model, const RunSettings& run, const HotTables& none, size_t held_groups)
      : worker(task, model, run, none, 0),
        rows(by_side([&](Side side) { return PrivateRows(model[side], worker.most_rows(side), held_groups); })) {}

  Worker worker;
  BySide<PrivateRows> rows;
};

// Row `k` has the copies from ends[k] to ends[k + 1].
struct CopyList {
  std::vector<uint32_t> rows;
  std::vector<size_t> ends;
  std::vector<const float*> copies;

  void clear() {
    rows.clear();
    ends.assign(1, 0);
    copies.clear();
  }
};

class DeterministicTrainer : public Trainer {
 public:
  DeterministicTrainer(const Task& task, const Model& model, const RunSettings& run)
      : task_(task),
        model_(model),
        no_hot_rows_(by_side([&](Side side) { return HotTable(model[side]); })),
        shape_(shape_of_rounds(task)),
        lanes_(shape_.workers),
        threads_(run.threads),
        parts_(size_t{2} * threads_),
        scratch_(parts_, model.dim()) {
    parallel_for(lanes_.size(), threads_, [&](size_t lane) {
      lanes_[lane] = std::make_unique<Lane>(task, model, run, no_hot_rows_, held_groups());
    });
    for (const Side side : kSides) {
      contested_[side].resize(divide_up(model[side].rows(), kGroupRows));
      contested_next_[side] = contested_[side];
    }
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
  enum class Phase { load, plan, train, merge };

  size_t held_groups() const { return shape_.held_rows / kGroupRows; }
  bool merges_held(size_t round) const { return round % shape_.held_rounds == 0 || round == rounds_; }

  size_t rounds_in_step() const {
    size_t words = 0;
    for (const auto& lane : active_) words = std::max(words, lane->worker.planner().size());
    return divide_up(words, std::min(shape_.words, lanes_.front()->worker.planner().batch_words()));
  }

  // Round 0 only plans.
  void train_blocks(uint64_t first_position) {
    std::optional<Phase> phase;
    const auto next = [&]() -> size_t {
      if (!phase) {
        phase = Phase::load;
      } else if (phase == Phase::load) {
        phase = Phase::plan;
        round_ = 0;
        rounds_ = rounds_in_step();
      } else if (phase == Phase::merge) {
        phase = Phase::train;
        std::swap(contested_, contested_next_);
        if (++round_ > rounds_) return 0;
      } else {
        phase = Phase::merge;
      }
      return phase == Phase::merge ? parts_ : active_.size();
    };
    run_phases(threads_, std::max(parts_, active_.size()), next, [&](size_t item) {
      if (phase == Phase::merge) {
        merge_part(item);
      } else if (phase == Phase::load) {
        active_[item]->worker.planner().read_ahead(first_position + item + kReadAheadTurns * lanes_.size());
        active_[item]->worker.load(static_cast<double>(first_position + item));
      } else {
        train_and_plan(*active_[item]);
      }
    });
  }

  void train_and_plan(Lane& lane) {
    if (round_ > 0) {
      for (const Side side : kSides) {
        lane.rows[side].copy_contested(contested_[side], merges_held(round_ - 1));
        lane.worker.bind(side, [&rows = lane.rows[side]](uint32_t row) { return rows.locate(row); });
      }
      lane.worker.train(0);
    }
    if (round_ == rounds_) return;
    const Plan& plan = lane.worker.plan(lane.worker.planner().size() * (round_ + 1) / rounds_);
    for (const Side side : kSides) lane.rows[side].claim(plan.rows[side]);
  }

  void merge_part(size_t part) {
    for (const Side side : kSides) {
      if (round_ > 0) merge_contested(side, part);
      if (round_ < rounds_) find_contested(side, part);
    }
  }

  void find_contested(Side side, size_t part) {
    RowSet& twice = contested_next_[side];
    const size_t begin = twice.size() * part / parts_;
    thread_local RowSet once;
    once.assign(twice.size() * (part + 1) / parts_ - begin, 0);
    std::fill_n(twice.begin() + static_cast<ptrdiff_t>(begin), once.size(), 0U);
    for (const auto& lane : active_) {
      const uint64_t* const claimed = lane->rows[side].claimed().data() + begin;
      for (size_t at = 0, count = once.size(); at < count; ++at) {
        twice[begin + at] |= once[at] & claimed[at];
        once[at] |= claimed[at];
      }
    }
  }

  // The busiest rows come first and have the most copies, so parts take single rows of the first groups in turn, and
  // whole groups after that.
  void merge_contested(Side side, size_t part) {
    const RowSet& contested = contested_[side];
    const size_t busy = std::min(contested.size(), held_groups() + parts_);
    thread_local CopyList list;
    list.clear();
    for (size_t group = merges_held(round_) ? 0 : held_groups(); group < busy; ++group) {
      uint64_t own = 0;
      for (size_t row = (part + group) % parts_; row < kGroupRows; row += parts_) own |= uint64_t{1} << row;
      list_copies(side, group, group < held_groups() ? own : contested[group] & own, list);
    }
    for (size_t group = busy + part; group < contested.size(); group += parts_)
      list_copies(side, group, contested[group], list);
    const auto& [rows, ends, copies] = list;
    const size_t stride = scratch_.stride();
    for (size_t at = 0; at < rows.size(); ++at) {
      if (const size_t later = at + 2; later < rows.size())
        prefetch_rows(stride, model_[side].row(rows[later]), copies[ends[later]], copies[ends[later + 1] - 1]);
      merge_copies(model_[side].row(rows[at]), std::span(copies).subspan(ends[at], ends[at + 1] - ends[at]), stride,
                   scratch_.row(part).data());
    }
  }

  void list_copies(Side side, size_t group, uint64_t members, CopyList& list) const {
    if (members == 0) return;
    // By row, then in the workers' order.
    thread_local std::vector<const float*> found;
    found.resize(kGroupRows * active_.size());
    std::array<uint16_t, kGroupRows> counts{};
    for (const auto& lane : active_) {
      const PrivateRows& own = lane->rows[side];
      for (uint64_t left = own.copied(group) & members; left != 0; left &= left - 1) {
        const size_t bit = std::countr_zero(left);
        found[bit * active_.size() + counts[bit]++] = own.locate(group * kGroupRows + bit);
      }
    }
    for (; members != 0; members &= members - 1) {
      const size_t bit = std::countr_zero(members);
      if (counts[bit] == 0) continue;
      const float* const* const first = &found[bit * active_.size()];
      list.rows.push_back(static_cast<uint32_t>(group * kGroupRows + bit));
      list.copies.insert(list.copies.end(), first, first + counts[bit]);
      list.ends.push_back(list.copies.size());
    }
  }

  const Task& task_;
  const Model& model_;
  HotTables no_hot_rows_;
  RoundShape shape_;
  std::vector<std::unique_ptr<Lane>> lanes_;
  std::span<std::unique_ptr<Lane>> active_;
  unsigned threads_;
  size_t parts_;
  size_t round_ = 0;
  size_t rounds_ = 0;
  BySide<RowSet> contested_;
  BySide<RowSet> contested_next_;
  Matrix scratch_;
};

}  // namespace

// The merge rule stands in for training in turn only while many rows change little in a round; past that, the vectors
// all turn one way. So a round gives a rather rare word a few pairs at most, and where that leaves too few words to go
// round, workers are left out. Rows are held longer only if they stand well above the rest.
RoundShape shape_of_rounds(const Task& task) {
  constexpr double kMostPairs = 5;
  constexpr size_t kFewestWords = 16;
  // The copies of a longer round fall out of the L2 cache.
  constexpr size_t kMostWords = 384;
  constexpr size_t kMostHeldRows = 1024;
  constexpr size_t kHeldLead = 4;

  const std::span<const uint64_t> counts = task.lexicon.words.counts();
  const auto kept = [&](size_t word) {
    return static_cast<double>(counts[word]) * task.subsampler.kept_share(static_cast<uint32_t>(word));
  };
  double all = 0;
  for (size_t word = 0; word < counts.size(); ++word) all += kept(word);
  // Three quarters of the tokens that survive subsampling are of words at least this frequent.
  size_t rare = 0;
  for (double so_far = kept(0); so_far < 0.75 * all;) so_far += kept(++rare);

  const ModelSettings& settings = task.settings;
  const double pairs_for_word = settings.fixed_window ? 2 * settings.window : settings.window + 1;
  const auto words = static_cast<size_t>(kMostPairs / pairs_for_word * all / kept(rare));
  const auto workers = std::min<size_t>({settings.logical_workers, task.pack.blocks().size(), words / kFewestWords});
  if (workers <= 1) return {1, kMaxBlockSymbols};
  RoundShape shape{workers, std::min(words / workers, kMostWords)};
  while (shape.held_rows < kMostHeldRows && kept(shape.held_rows) >= kHeldLead * kept(rare)) ++shape.held_rows;
  shape.held_rounds = kHeldLead * words / workers / shape.words;
  return shape;
}

std::unique_ptr<Trainer> make_deterministic_trainer(const Task& task, const Model& model, const RunSettings& run) {
  return std::make_unique<DeterministicTrainer>(task, model, run);
}

}  // namespace shardvec
