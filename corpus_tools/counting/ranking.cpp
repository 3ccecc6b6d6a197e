#include "corpus_tools/counting/ranking.hpp"

#include <algorithm>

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

}  // namespace

Ranking::Ranking(Scratch& scratch, std::deque<Run>& runs, uint64_t min_count)
    : scratch_(scratch), min_count_(std::max<uint64_t>(min_count, 1)) {
  std::deque<Cursor> cursors;
  std::vector<Cursor*> heap;
  for (Run& run : runs) {
    Cursor& cursor = cursors.emplace_back(Cursor{&run.words, places_.size()});
    if (cursor.advance()) heap.push_back(&cursor);
    places_.push_back({Tape(scratch), run.ids});
  }
  const auto later = [](const Cursor* left, const Cursor* right) { return left->word > right->word; };
  std::ranges::make_heap(heap, later);
  std::vector<Holder> holders;
  while (!heap.empty()) {
    // The cursors that hold the least word gather at the back, and stay there until it has been filed.
    const std::string_view word = heap.front()->word;
    auto heap_end = heap.end();
    uint64_t count = 0;
    holders.clear();
    do {
      count += heap.front()->count;
      holders.push_back({heap.front()->run, heap.front()->id});
      std::pop_heap(heap.begin(), heap_end--, later);
    } while (heap_end != heap.begin() && heap.front()->word == word);
    file_word(word, count, holders);
    for (auto taken = heap_end; taken != heap.end(); ++taken) {
      if (!(*taken)->advance()) continue;
      *heap_end++ = *taken;
      std::push_heap(heap.begin(), heap_end, later);
    }
    heap.erase(heap_end, heap.end());
  }
  for (Run& places : places_) places.words.close();
}

void Ranking::file_word(std::string_view word, uint64_t count, std::span<const Holder> holders) {
  if (!totals_.count(count, min_count_)) return;
  const auto [entry, is_new] = tier_of_count_.try_emplace(count, static_cast<uint32_t>(tiers_.size()));
  if (is_new) tiers_.push_back({count, Tape(scratch_)});
  Tier& tier = tiers_[entry->second];
  put_string(tier.words.add_record(), word);
  for (const Holder& holder : holders) {
    put(places_[holder.run].words.add_record(), Place{holder.id, entry->second, static_cast<uint32_t>(tier.size)});
  }
  ++tier.size;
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

}  // namespace shardvec
