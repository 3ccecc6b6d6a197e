// Brings pieces of a corpus, made in parallel, to a PackWriter as one well-formed stream.
#pragma once

#include <functional>

#include "corpus_tools/counting/word_counter.hpp"
#include "corpus_tools/notes.hpp"
#include "corpus_tools/recipe.hpp"

namespace shardvec {

class SymbolOutput {
 public:
  // Ranks the counter's words and writes them. Throws if there is none, naming `inputs`.
  SymbolOutput(const File& file, const Recipe& recipe, uint64_t min_count, WordCounter& counter, unsigned threads,
               std::string_view inputs, Notes& notes, const ProgressCallback& progress);

  size_t batch_size() const { return buffers_.size(); }
  // Appends up to batch_size() pieces, made by calls on any thread. They may hold kDropped, and ends in any number.
  void append(size_t begin, size_t end, const std::function<void(size_t, std::vector<Symbol>&)>& make_piece);
  void finish(PackAccount& account);

 private:
  struct Buffer {
    std::vector<Symbol> symbols;
    uint64_t sentences = 0;
    uint64_t documents = 0;
  };

  static void tidy(Buffer& buffer);
  void join(const Buffer& buffer);
  void write_end(Symbol end);

  PackWriter writer_;
  unsigned threads_;
  const ProgressCallback& progress_;
  RankingTotals totals_;
  uint64_t spills_;
  std::vector<Buffer> buffers_;
  std::vector<std::span<const Symbol>> joined_;
  // Held back, since the end of a sentence may turn out to be the end of its document.
  std::optional<Symbol> pending_end_;
  uint64_t tokens_ = 0;
  uint64_t sentences_ = 0;
  uint64_t documents_ = 0;
};

// "a.txt", or "a.txt and 3 more".
std::string name_inputs(std::span<const std::string> inputs);

}  // namespace shardvec
