#include "train/round_shape.hpp"

#include <algorithm>

namespace shardvec {
namespace {

// Of the words that survive subsampling, half are at least this frequent.
double median_frequency(const Task& task) {
  const std::span<const uint64_t> counts = task.lexicon.words.counts();
  const auto kept = [&](uint32_t word) { return static_cast<double>(counts[word]) * task.subsampler.kept_share(word); };
  double all = 0;
  for (uint32_t word = 0; word < counts.size(); ++word) all += kept(word);
  uint32_t median = 0;
  for (double so_far = kept(0); so_far < all / 2;) so_far += kept(++median);
  return kept(median) / all;
}

}  // namespace

// The merge rule stands in for training in turn only while most rows change little in a round. Past that, the vectors
// of a small vocabulary all turn one way. So rounds are sized by the pairs that they give a typical row. Short rounds
// also contest fewer rows, but below some dozens of words their fixed cost shows, and then workers are left out.
RoundShape shape_of_rounds(const Task& task) {
  constexpr double kWantedPairs = 1.5;
  constexpr double kMostPairs = 6;
  constexpr double kCheapRoundWords = 64;
  constexpr double kFewestWords = 16;
  const ModelSettings& settings = task.settings;
  const double pairs = median_frequency(task) * (settings.fixed_window ? 2 * settings.window : settings.window + 1);
  const double most_words = kMostPairs / pairs;
  const auto workers = std::min<size_t>(
      {settings.logical_workers, task.pack.blocks().size(), static_cast<size_t>(most_words / kFewestWords)});
  if (workers <= 1) return {1, kMaxBlockSymbols};
  const auto each = static_cast<double>(workers);
  return {workers,
          static_cast<size_t>(std::max(kWantedPairs / pairs / each, std::min(kCheapRoundWords, most_words / each)))};
}

}  // namespace shardvec
