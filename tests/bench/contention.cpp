// A simulation of many cores, from the real planner's row accesses. Threads take turns, one window each, and a row's
// cache lines count as moved whenever a thread touches it after another did. Caches are taken as endless, so a row is
// charged to its last owner even if it would have been evicted long before.
#include <iostream>

#include "core/error.hpp"
#include "train/hot_rows.hpp"
#include "train/planner.hpp"

namespace shardvec {
namespace {

using Tiers = BySide<std::vector<HotTier>>;

class Owners {
 public:
  explicit Owners(size_t rows) : owners_{std::vector<uint32_t>(rows, kNobody), std::vector<uint32_t>(rows, kNobody)} {}

  void touch(Side side, uint32_t row, uint32_t thread) {
    const uint32_t last = std::exchange(owners_[side][row], thread);
    if (last != thread && last != kNobody) ++moves;
  }

  uint64_t moves = 0;

 private:
  static constexpr uint32_t kNobody = UINT32_MAX;
  std::array<std::vector<uint32_t>, 2> owners_;
};

class SimulatedThread {
 public:
  SimulatedThread(const Task& task, uint32_t id, const Tiers& hot) : planner_(task, IoMode::mmap), id_(id), hot_(hot) {}

  // Returns the tokens that its window stands for.
  double take_turn(Owners& owners, uint64_t& next_position) {
    double tokens = 0;
    while (next_example_ == plan_.examples.size()) {
      batches_held_ = planner_.done() == planner_.size() ? 0 : batches_held_ + 1;
      flush_hot_rows(owners);
      if (planner_.done() == planner_.size()) block_tokens_ = static_cast<double>(planner_.load(next_position++));
      const size_t before = planner_.done();
      plan_ = planner_.plan(planner_.size());
      tokens += block_tokens_ * static_cast<double>(planner_.done() - before) /
                static_cast<double>(std::max<size_t>(planner_.size(), 1));
      next_example_ = 0;
    }
    const uint32_t centre = plan_.examples[next_example_].centre;
    for (; next_example_ < plan_.examples.size() && plan_.examples[next_example_].centre == centre; ++next_example_) {
      const Example& example = plan_.examples[next_example_];
      for (uint32_t input = example.first_input; input < example.last_input; ++input) {
        if (input != centre) touch_shared(owners, kInputSide, input);
      }
      for (uint32_t output = 0; output < example.output_count; ++output)
        touch_shared(owners, kOutputSide, example.first_output + output);
    }
    return tokens;
  }

 private:
  void touch_shared(Owners& owners, Side side, size_t index) const {
    if (hot_[side].empty() || plan_.rows[side][index] >= hot_[side].back().end)
      owners.touch(side, plan_.rows[side][index], id_);
  }

  // A row that was not trained is only read, but is charged like the rest.
  void flush_hot_rows(Owners& owners) const {
    for (const Side side : kSides) {
      uint32_t row = 0;
      for (const HotTier& tier : hot_[side]) {
        for (; row < tier.end; ++row) {
          if (batches_held_ % tier.batches == 0) owners.touch(side, row, id_);
        }
      }
    }
  }

  Planner planner_;
  uint32_t id_;
  const Tiers& hot_;
  uint32_t batches_held_ = 0;
  Plan plan_;
  size_t next_example_ = 0;
  double block_tokens_ = 0;
};

double lines_moved_per_token(const Pack& pack, const Lexicon& lexicon, const ModelSettings& settings, uint32_t threads,
                             const Tiers& hot) {
  constexpr double kWarmUpTokens = 4e6;
  constexpr double kMeasuredTokens = 16e6;
  const Task task(pack, lexicon, settings);
  std::vector<SimulatedThread> team;
  team.reserve(threads);
  while (team.size() < threads) team.emplace_back(task, static_cast<uint32_t>(team.size()), hot);
  Owners owners(lexicon.words.size());
  uint64_t next_position = 0;
  double tokens = 0;
  for (const double wanted : {kWarmUpTokens, kMeasuredTokens}) {
    for (tokens = 0, owners.moves = 0; tokens < wanted;) {
      for (SimulatedThread& thread : team) tokens += thread.take_turn(owners, next_position);
    }
  }
  const size_t lines_in_row = Table::row_bytes_for(settings.dim) / kCacheLine;
  return static_cast<double>(owners.moves * lines_in_row) / tokens;
}

void simulate(const Path& path) {
  const Pack pack(path);
  const ModelSettings ours;
  ModelSettings per_pair;
  per_pair.negatives_per = NegativesPer::pair;
  const Lexicon lexicon = choose_words(pack, {.min_count = ours.min_count});
  std::cout << "Simulated cache lines that change owner, per token\nthreads  per pair  no hot rows  default  default / "
               "per pair\n";
  for (const uint32_t threads : {2U, 8U, 40U, 128U}) {
    RunSettings run;
    run.threads = threads;
    const double original = lines_moved_per_token(pack, lexicon, per_pair, threads, {});
    const double by_default = lines_moved_per_token(
        pack, lexicon, ours, threads, choose_hot_tiers(Task(pack, lexicon, ours), lexicon.words.size(), run));
    std::cout << fmt::format("{:7}  {:8.1f}  {:11.1f}  {:7.1f}  {:18.3f}\n", threads, original,
                             lines_moved_per_token(pack, lexicon, ours, threads, {}), by_default,
                             by_default / original);
  }
}

}  // namespace
}  // namespace shardvec

int main(int argc, char** argv) {
  try {
    if (argc != 2) shardvec::fail("usage: contention CORPUS.svp");
    shardvec::simulate(argv[1]);
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
