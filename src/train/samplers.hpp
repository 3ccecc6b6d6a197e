// The distributions that training draws from. The tables are shared and never change; a stream belongs to one worker.
#pragma once

#include <span>
#include <vector>

#include "core/random.hpp"
#include "corpus/symbols.hpp"

namespace shardvec {

// Draws row r with probability proportional to counts[r]^exponent, in constant time (Walker's alias method).
class AliasTable {
 public:
  AliasTable(std::span<const uint64_t> counts, double exponent);

  uint32_t draw(Random& random) const {
    const uint64_t bits = random.next();
    // All 64 bits pick the slot: 32 would favour some of a million slots by one part in 4,000.
    __extension__ const auto scaled = static_cast<unsigned __int128>(bits) * slots_.size();
    const auto row = static_cast<uint32_t>(scaled >> 64);
    const Slot slot = slots_[row];
    const uint32_t stay = static_cast<uint64_t>(scaled) >> 32 < slot.own_share ? UINT32_MAX : 0;
    return (row & stay) | (slot.alias & ~stay);
  }

 private:
  struct Slot {
    uint32_t own_share;
    uint32_t alias;
  };
  std::vector<Slot> slots_;
};

// Negatives in which each draw appears `reuse` times, some sentences apart. Every place in the stream still follows
// the table exactly, and neighbouring windows get different rows, but a row is fetched from memory once for all its
// uses.
class NegativeStream {
 public:
  NegativeStream(const AliasTable& table, uint32_t reuse, uint32_t longest_take);

  // Forgets every draw, so that what follows depends only on the seed.
  void restart(Random random);

  const uint32_t* take(uint32_t count) {
    if (stream_.size() - taken_ < count) refill();
    taken_ += count;
    return &stream_[taken_ - count];
  }

  // How far into the next take a row is first used. That may be past its end.
  uint32_t next_fresh() const { return static_cast<uint32_t>(stream_.size() - taken_) % reuse_; }

 private:
  void refill();

  const AliasTable& table_;
  uint32_t reuse_;
  // Draws that are made between one use of a row and the next.
  size_t lag_;
  Random random_{0};
  std::vector<uint32_t> draws_;
  std::vector<uint32_t> stream_;
  size_t taken_ = 0;
};

// Keeps a word with probability sqrt(t/f) + t/f, where f is its share of the tokens and t is `sample`.
class Subsampler {
 public:
  // Any kept shares take the place of what the counts give.
  Subsampler(std::span<const uint64_t> counts, double sample, std::span<const double> kept_shares = {});

  // Sentence ends are always kept.
  bool keeps(Symbol symbol, uint32_t random_bits) const {
    return random_bits <= thresholds_[symbol < last_ ? symbol : last_];
  }

  double kept_share(uint32_t word) const { return (thresholds_[std::min(kFirstWord + word, last_)] + 1.0) * 0x1p-32; }

 private:
  // By symbol, up to the first of the words that are always kept.
  std::vector<uint32_t> thresholds_;
  Symbol last_;
};

// Resamples documents: as many draws as there are documents, with replacement. It stores only how many draws fall in
// each group of documents, and repeats a group's own draws when asked.
class Bootstrap {
 public:
  static constexpr uint64_t kGroup = 1024;

  Bootstrap(uint64_t documents, uint64_t seed);
  // How often each document from `first` on was drawn.
  void copies(uint64_t first, std::span<uint32_t> out) const;

 private:
  uint64_t documents_;
  uint64_t seed_;
  std::vector<uint32_t> group_draws_;
};

}  // namespace shardvec
