// A sample sort: a few words set the bounds of buckets, all are dealt into those, and each is sorted by itself.
#include "corpus_tools/counting/table_ranking.hpp"

#include <algorithm>

#include "core/parallel.hpp"

namespace shardvec {
namespace {

struct RankedWord {
  uint64_t count;
  uint64_t first_letters;  // as a big-endian number
  uint32_t slot;
  Symbol id;
};

struct RankOrder {
  const WordTable& table;

  bool operator()(const RankedWord& left, const RankedWord& right) const {
    if (left.count != right.count) return left.count > right.count;
    if (left.first_letters != right.first_letters) return left.first_letters < right.first_letters;
    return table.word_in(left.slot) < table.word_in(right.slot);
  }
};

void for_each_word(const WordTable& table, size_t begin, size_t end, auto visit) {
  for (size_t slot = begin; slot < end; ++slot) {
    const std::optional<Symbol> id = table.id_in(slot);
    if (!id) continue;
    const std::string_view word = table.word_in(slot);
    uint64_t letters = 0;
    std::memcpy(&letters, word.data(), std::min(word.size(), sizeof letters));
    visit(RankedWord{table.counts()[*id], __builtin_bswap64(letters), static_cast<uint32_t>(slot), *id});
  }
}

// Slots are in the order of a hash, so the first ones are a fair sample.
std::vector<RankedWord> bucket_bounds(const WordTable& table, uint64_t min_count, unsigned threads) {
  constexpr size_t kSlotsForThread = 1024;
  constexpr size_t kSamplesForBucket = 32;
  std::vector<RankedWord> sample;
  for_each_word(table, 0, std::min(table.slot_count(), kSlotsForThread * threads), [&](const RankedWord& word) {
    if (word.count >= min_count) sample.push_back(word);
  });
  std::sort(sample.begin(), sample.end(), RankOrder{table});
  std::vector<RankedWord> bounds;
  for (size_t at = kSamplesForBucket; at < sample.size(); at += kSamplesForBucket) bounds.push_back(sample[at]);
  return bounds;
}

}  // namespace

RankedTable rank_table(const WordTable& table, uint64_t min_count, unsigned threads) {
  min_count = std::max<uint64_t>(min_count, 1);
  const RankOrder precedes{table};
  const std::vector<RankedWord> bounds = bucket_bounds(table, min_count, threads);
  RankedTable ranked{{}, std::vector<Vocabulary>(bounds.size() + 1), std::vector<Symbol>(table.size(), kDropped)};
  for (const Symbol end : {kEndOfSentence, kEndOfDocument}) ranked.symbols[end] = end;

  struct alignas(kCacheLine) Dealer {
    std::vector<std::vector<RankedWord>> buckets;
    RankingTotals totals = {};
  };
  std::vector<Dealer> dealers(threads, {std::vector<std::vector<RankedWord>>(ranked.words.size())});
  parallel_ranges(table.slot_count(), 16384, threads, [&](size_t begin, size_t end) {
    Dealer& own = dealers[thread_number()];
    for_each_word(table, begin, end, [&](const RankedWord& word) {
      if (!own.totals.count(word.count, min_count)) return;
      own.buckets[std::upper_bound(bounds.begin(), bounds.end(), word, precedes) - bounds.begin()].push_back(word);
    });
  });
  std::vector<Symbol> firsts = {kFirstWord};
  for (size_t bucket = 0; bucket < ranked.words.size(); ++bucket) {
    firsts.push_back(firsts.back());
    for (const Dealer& dealer : dealers) firsts.back() += static_cast<Symbol>(dealer.buckets[bucket].size());
  }
  for (const Dealer& dealer : dealers) ranked.totals += dealer.totals;

  parallel_for(ranked.words.size(), threads, [&](size_t bucket) {
    std::vector<RankedWord> words;
    for (Dealer& dealer : dealers) {
      const std::vector<RankedWord> dealt = std::move(dealer.buckets[bucket]);
      words.insert(words.end(), dealt.begin(), dealt.end());
    }
    std::sort(words.begin(), words.end(), precedes);
    Vocabulary part;
    for (const RankedWord& word : words) {
      ranked.symbols[word.id] = firsts[bucket] + part.size();
      part.add(table.word_in(word.slot), word.count);
    }
    ranked.words[bucket] = std::move(part);
  });
  return ranked;
}

}  // namespace shardvec
