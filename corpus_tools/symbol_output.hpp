// Brings pieces of a corpus, made in parallel, to a PackWriter as one well-formed stream.
#pragma once

#include <functional>

#include "corpus_tools/counting/word_counter.hpp"
#include "corpus_tools/recipe.hpp"
#include "corpus_tools/record_log.hpp"

namespace shardvec {

class SymbolOutput {
 public:
  // Told of each kEndOfDocument in the pieces, in order: 1 if any word is left since the last, and otherwise 0.
  using DocumentEnds = std::function<void(std::span<const uint8_t> worded)>;

  // Ranks the counter's words and writes them. Throws if there is none.
  SymbolOutput(const File& file, const Recipe& recipe, uint64_t min_count, WordCounter& counter, PackRun& run);

  size_t batch_size() const { return buffers_.size(); }
  // Appends up to batch_size() pieces, made by calls on any thread. They may hold kDropped, and ends in any number.
  void append(size_t begin, size_t end, const std::function<void(size_t, std::vector<Symbol>&)>& make_piece,
              const DocumentEnds& end_documents);
  // Adds to the run's account.
  void finish(RecordWriter& records);

 private:
  void join(std::span<const Symbol> symbols);
  void write_end(Symbol end);

  PackWriter writer_;
  PackRun& run_;
  RankingTotals totals_;
  std::vector<std::vector<Symbol>> buffers_;
  std::vector<std::vector<uint8_t>> worded_;  // by buffer: whether there are words before each end, and after the last
  bool is_in_words_ = false;                  // of the open document
  std::vector<std::span<const Symbol>> joined_;
  // Held back, since the end of a sentence may turn out to be the end of its document.
  std::optional<Symbol> pending_end_;
  bool has_word_ = false;
  std::atomic<uint64_t> tokens_ = 0;
};

// Ranks the words, applies --dedup and --min-count, and writes the pack.
void write_counted(std::unique_ptr<WordCounter> counter, RecordLogs& logs, const Origin& origin, PackRun& run);

}  // namespace shardvec
