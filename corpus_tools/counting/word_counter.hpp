// Counts a stream of tokens exactly in bounded memory, and plays it back as final symbols.
// Tokens are kept as ids of one shared table. When the table fills, its words are spilled as a sorted run and the ids
// start afresh, so each piece of the stream knows the run that its ids belong to.
#pragma once

#include <map>
#include <mutex>

#include "corpus_tools/counting/ranking.hpp"
#include "corpus_tools/pack_run.hpp"

namespace shardvec {

class WordCounter {
 public:
  explicit WordCounter(const Resources& resources);

  // Each thread adds through the lane of its number, and closes each chunk before it starts another.
  // Without `counts`, each token counts once.
  void add(unsigned lane, uint64_t chunk, std::span<const std::string_view> tokens,
           std::span<const uint64_t> counts = {});
  void close_chunk(unsigned lane);

  // The rest is for one thread, in this order.
  RankingTotals rank(uint64_t min_count);
  void write_words(PackWriter& writer);
  uint64_t spills() const { return ranking_ ? runs_.size() - 1 : 0; }

  struct Piece {
    Extent extent;
    uint64_t chunk;
    size_t run;
  };
  std::span<const Piece> pieces() const { return pieces_; }
  // Makes up to `most` pieces readable, and those before them no longer so. Returns where they end.
  size_t prepare(size_t begin, size_t most);
  // Any thread may read a prepared piece, once. Words below min_count come as kDropped.
  void read(size_t piece, std::vector<Symbol>& symbols) const;

 private:
  // Early words are the frequent ones. Threads would fight over their counts, so each keeps its own.
  static constexpr Symbol kHotIds = 1 << 16;

  struct alignas(kCacheLine) Lane {
    std::mutex in_table;
    // Both are empty until their own thread makes them, so that no one thread zeroes them all.
    std::vector<uint64_t> hot_counts;
    std::vector<Symbol> ids;
    size_t size = 0;
    Piece open = {};
    std::vector<Piece> pieces;
  };

  void count(Lane& lane, std::span<const Symbol> ids);
  void make_room();
  void gather_counts(unsigned threads);
  void spill(unsigned threads);
  void park(size_t run, std::span<const Symbol> symbols);
  std::vector<Symbol> symbols_of(size_t run);

  unsigned threads_;
  Scratch scratch_;
  std::optional<WordTable> table_;
  std::deque<Lane> lanes_;
  std::mutex making_room_;
  std::exception_ptr failure_;
  std::deque<Run> runs_;

  // The words are in one or the other.
  std::optional<Ranking> ranking_;
  std::vector<Vocabulary> ranked_words_;
  std::vector<Piece> pieces_;
  std::vector<size_t> last_piece_of_run_;
  std::map<size_t, std::vector<Symbol>> symbols_of_run_;
  // Files that were read at once each pass through the same runs, which wait here in between.
  std::map<size_t, std::vector<Extent>> parked_;
};

}  // namespace shardvec
