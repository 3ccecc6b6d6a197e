#include "train/round_shape.hpp"

#include <algorithm>

namespace shardvec {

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

}  // namespace shardvec
