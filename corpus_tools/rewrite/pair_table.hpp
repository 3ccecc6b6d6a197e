// A number for each pair of symbols. Many threads may read it, or one may write it.
#pragma once

#include <vector>

#include "core/random.hpp"
#include "corpus/symbols.hpp"

namespace shardvec {

// Never 0, since the first of a pair is a word.
using Pair = uint64_t;

constexpr Pair pair_of(Symbol first, Symbol second) { return Pair{first} << 32 | second; }
constexpr Symbol first_of(Pair pair) { return static_cast<Symbol>(pair >> 32); }
constexpr Symbol second_of(Pair pair) { return static_cast<Symbol>(pair); }

class PairTable {
 public:
  struct Entry {
    Pair pair = 0;  // 0 if the slot is free
    uint64_t value = 0;
  };

  // 0 if absent.
  uint64_t find(Pair pair) const { return slots_[slot_of(pair)].value; }
  void prefetch(Pair pair) const { __builtin_prefetch(&slots_[mix_bits(pair) & (slots_.size() - 1)]); }

  uint64_t& operator[](Pair pair) {
    if (is_full()) grow();
    Entry& entry = slots_[slot_of(pair)];
    size_ += entry.pair == 0 ? 1 : 0;
    entry.pair = pair;
    return entry.value;
  }

  // Whether the next pair might take it past the limit, counting the old slots that are held while it grows.
  bool would_outgrow(uint64_t bytes) const { return is_full() && 3 * slots_.size() * sizeof(Entry) > bytes; }
  std::span<const Entry> slots() const { return slots_; }

 private:
  bool is_full() const { return size_ * 3 >= slots_.size() * 2; }

  size_t slot_of(Pair pair) const {
    const size_t mask = slots_.size() - 1;
    size_t slot = mix_bits(pair) & mask;
    while (slots_[slot].pair != pair && slots_[slot].pair != 0) slot = (slot + 1) & mask;
    return slot;
  }

  void grow() {
    const std::vector<Entry> old = std::exchange(slots_, std::vector<Entry>(2 * slots_.size()));
    for (const Entry& entry : old) {
      if (entry.pair != 0) slots_[slot_of(entry.pair)] = entry;
    }
  }

  std::vector<Entry> slots_ = std::vector<Entry>(1024);
  size_t size_ = 0;
};

}  // namespace shardvec
