// Pairs are divided into shares by a hash. One scan of the pack counts one share, and a share that turns out too large
// for the memory is divided again.
#include "corpus_tools/rewrite/collocations.hpp"

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "core/matrix.hpp"
#include "core/parallel.hpp"
#include "corpus_tools/rewrite/rewrite.hpp"

namespace shardvec {
namespace {

// A range of 32-bit hashes.
struct Share {
  uint64_t begin;
  uint64_t size;
};

class Finder {
 public:
  Finder(const Pack& pack, const Vocabulary& words, const PhraseSettings& settings, const Resources& resources)
      : pack_(pack), words_(words), settings_(settings), resources_(resources), scanner_(pack, resources.threads) {}

  std::vector<Pair> find(const ProgressCallback& progress) {
    std::vector<Share> shares = {{0, uint64_t{1} << 32}};
    while (!shares.empty()) {
      const Share share = shares.back();
      shares.pop_back();
      const size_t blocks_read = count(share, progress);
      if (blocks_read == 0) continue;
      if (share.size == 1)
        fail("{}: its pairs of words cannot be counted in so little memory; raise ⟦memory⟧", pack_.name());
      // Distinct pairs grow more slowly than the text.
      const double estimate =
          std::pow(static_cast<double>(pack_.blocks().size()) / static_cast<double>(blocks_read), 0.75);
      const uint64_t step = divide_up(share.size, 1 + static_cast<uint64_t>(estimate));
      for (uint64_t at = 0; at < share.size; at += step)
        shares.push_back({share.begin + at, std::min(step, share.size - at)});
    }
    std::ranges::sort(found_);
    std::vector<Pair> pairs;
    for (const auto& [negated_score, pair] : found_) pairs.push_back(pair);
    return pairs;
  }

 private:
  double score(Pair pair, uint64_t count) const {
    const auto together = static_cast<double>(count);
    const auto tokens = static_cast<double>(pack_.totals().tokens);
    const double apart = static_cast<double>(words_.count(first_of(pair) - kFirstWord)) *
                         static_cast<double>(words_.count(second_of(pair) - kFirstWord));
    if (settings_.score == PhraseScore::npmi) return std::log(together * tokens / apart) / std::log(tokens / together);
    return (together - static_cast<double>(settings_.min_count)) * tokens / apart;
  }

  // Deals a block's pairs into one list for each table.
  void list_pairs(size_t block, Share share, std::span<std::vector<Pair>> lists) {
    for (std::vector<Pair>& list : lists) list.clear();
    Symbol previous = kEndOfSentence;
    if (block > 0 && is_unfinished(pack_.blocks()[block - 1])) previous = scanner_.read(block - 1).back();
    for (const Symbol symbol : scanner_.read(block)) {
      const Symbol first = std::exchange(previous, symbol);
      if (first - kFirstWord >= words_.size() || symbol - kFirstWord >= words_.size()) continue;
      const uint64_t hash = mix_bits(~pair_of(first, symbol));
      if ((hash >> 32) - share.begin >= share.size) continue;
      lists[scale_bits(static_cast<uint32_t>(hash), resources_.threads)].push_back(pair_of(first, symbol));
    }
  }

  // Returns 0, or if the tables overflowed, how many blocks had been read.
  size_t count(Share share, const ProgressCallback& progress) {
    const unsigned threads = resources_.threads;
    std::vector<PairTable> tables(threads);
    std::vector<std::vector<Pair>> lists(scanner_.batch_size() * threads);
    std::atomic<bool> overflowed = false;
    size_t blocks_read = 0;
    const auto add = [&](PairTable& table, std::span<const Pair> pairs) {
      constexpr size_t kAhead = 16;
      for (size_t at = 0; at < pairs.size(); ++at) {
        if (table.would_outgrow(resources_.table_bytes / threads)) return overflowed.store(true);
        if (at + kAhead < pairs.size()) table.prefetch(pairs[at + kAhead]);
        ++table[pairs[at]];
      }
    };
    scanner_.scan(
        "counting pairs", progress,
        [&](size_t block, size_t slot) { list_pairs(block, share, std::span(lists).subspan(slot * threads, threads)); },
        [&](size_t slots) {
          parallel_for(threads, threads, [&](size_t table) {
            for (size_t slot = 0; slot < slots; ++slot) add(tables[table], lists[slot * threads + table]);
          });
          blocks_read += slots;
          return !overflowed;
        });
    if (overflowed) return blocks_read;
    for (const PairTable& table : tables) keep_best(table);
    return 0;
  }

  void keep_best(const PairTable& table) {
    for (const auto& [pair, count] : table.slots()) {
      if (pair == 0 || count < settings_.min_count) continue;
      if (const double value = score(pair, count); value > threshold_of(settings_)) found_.emplace_back(-value, pair);
    }
  }

  const Pack& pack_;
  const Vocabulary& words_;
  const PhraseSettings& settings_;
  const Resources& resources_;
  BlockScanner scanner_;
  std::vector<std::pair<double, Pair>> found_;
};

}  // namespace

double threshold_of(const PhraseSettings& settings) {
  return settings.threshold.value_or(settings.score == PhraseScore::npmi ? 0.5 : 100);
}

std::vector<Pair> find_collocations(const Pack& pack, const Vocabulary& words, const PhraseSettings& settings,
                                    const Resources& resources, const ProgressCallback& progress) {
  if (settings.score == PhraseScore::npmi && std::abs(threshold_of(settings)) > 1) {
    fail<UsageError>("⟦threshold⟧ is {}, but NPMI lies between -1 and 1", threshold_of(settings));
  }
  return Finder(pack, words, settings, resources).find(progress);
}

}  // namespace shardvec
