#include "corpus_tools/counting/ranking.hpp"

#include <queue>
#include <unordered_map>

#include "core/parallel.hpp"

namespace shardvec {
namespace {

struct Cursor {
  Tape* tape;
  size_t run;
  std::string_view word = {};
  uint64_t count = 0;
  Symbol id = 0;

  bool advance() {
    ByteReader* record = tape->next_record();
    if (record == nullptr) return false;
    count = record->get_varint();
    id = record->get<Symbol>();
    word = record->get_string();
    return true;
  }
};

struct Place {
  Symbol id;
  uint32_t tier;
  uint32_t position;
};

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

Ranking::Ranking(Scratch& scratch, std::deque<Run>& runs, uint64_t min_count) {
  const auto later = [](const Cursor* left, const Cursor* right) { return left->word > right->word; };
  std::priority_queue<Cursor*, std::vector<Cursor*>, decltype(later)> heap(later);
  std::deque<Cursor> cursors;
  for (Run& run : runs) {
    Cursor& cursor = cursors.emplace_back(Cursor{&run.words, places_.size()});
    if (cursor.advance()) heap.push(&cursor);
    places_.push_back({Tape(scratch), run.ids});
  }
  std::unordered_map<uint64_t, uint32_t> tier_of_count;
  // The cursors that hold the least word stay at it until it has been filed.
  for (std::vector<Cursor*> holders; !heap.empty(); holders.clear()) {
    const std::string_view word = heap.top()->word;
    uint64_t count = 0;
    for (; !heap.empty() && heap.top()->word == word; heap.pop()) count += holders.emplace_back(heap.top())->count;
    if (totals_.count(count, std::max<uint64_t>(min_count, 1))) {
      const auto [entry, is_new] = tier_of_count.try_emplace(count, static_cast<uint32_t>(tiers_.size()));
      if (is_new) tiers_.push_back({count, Tape(scratch)});
      Tier& tier = tiers_[entry->second];
      put_string(tier.words.add_record(), word);
      for (const Cursor* holder : holders)
        put(places_[holder->run].words.add_record(), Place{holder->id, entry->second, tier.size});
      ++tier.size;
    }
    for (Cursor* holder : holders) {
      if (holder->advance()) heap.push(holder);
    }
  }
  for (Run& places : places_) places.words.close();
}

void Ranking::write_words(PackWriter& writer) {
  std::vector<Tier*> order;
  for (Tier& tier : tiers_) order.push_back(&tier);
  std::ranges::sort(order, std::greater(), &Tier::count);
  Symbol next = kFirstWord;
  for (Tier* tier : order) {
    tier->first_symbol = next;
    for (; ByteReader* record = tier->words.next_record(); ++next) writer.add_word(record->get_string(), tier->count);
  }
}

std::vector<Symbol> Ranking::take_symbols(size_t run) {
  std::vector<Symbol> symbols(places_[run].ids, kDropped);
  symbols[kEndOfSentence] = kEndOfSentence;
  symbols[kEndOfDocument] = kEndOfDocument;
  while (ByteReader* record = places_[run].words.next_record()) {
    const auto place = record->get<Place>();
    symbols[place.id] = tiers_[place.tier].first_symbol + place.position;
  }
  return symbols;
}

// A sample sort: a few words set the bounds of buckets, all are dealt into those, and each is sorted by itself.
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
