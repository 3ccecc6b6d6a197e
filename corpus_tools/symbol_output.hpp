// Brings pieces of a corpus, made in parallel, to a PackWriter as one well-formed stream.
#pragma once

#include <functional>

#include "corpus_tools/counting/word_counter.hpp"
#include "corpus_tools/recipe.hpp"

namespace shardvec {

class SymbolOutput {
 public:
  // Ranks the counter's words and writes them. Throws if there is none.
  SymbolOutput(const File& file, const Recipe& recipe, uint64_t min_count, WordCounter& counter, PackRun& run);

  size_t batch_size() const { return buffers_.size(); }
  // Appends up to batch_size() pieces, made by calls on any thread. They may hold kDropped, and ends in any number.
  void append(size_t begin, size_t end, const std::function<void(size_t, std::vector<Symbol>&)>& make_piece);
  // Adds to the run's account.
  void finish();

 private:
  void join(std::span<const Symbol> symbols);
  void write_end(Symbol end);

  PackWriter writer_;
  PackRun& run_;
  RankingTotals totals_;
  std::vector<std::vector<Symbol>> buffers_;
  std::vector<std::span<const Symbol>> joined_;
  // Held back, since the end of a sentence may turn out to be the end of its document.
  std::optional<Symbol> pending_end_;
  bool has_word_ = false;
  std::atomic<uint64_t> tokens_ = 0;
};

// Ranks the words, applies --dedup and --min-count, and writes the pack.
void write_counted(std::unique_ptr<WordCounter> counter, const Origin& origin, PackRun& run);

}  // namespace shardvec
