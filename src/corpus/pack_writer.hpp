// Writes a pack: first every word, then the symbols. One thread calls it, and it compresses on many.
// The bytes depend only on what is added, not on the threads or on how the calls divide it.
#pragma once

#include <memory>
#include <span>

#include "core/vocabulary.hpp"
#include "corpus/symbols.hpp"

namespace shardvec {

class PackWriter {
 public:
  // `recipe` is JSON that says how the text became tokens. The file must be empty and outlive the writer.
  PackWriter(const File& file, std::string recipe, unsigned threads);
  ~PackWriter();

  // By falling count, and ties by rising bytes.
  void add_word(std::string_view word, uint64_t count);
  // The same for each of these in turn, on many threads.
  void add_words(std::vector<Vocabulary> parts);
  void append(std::span<const Symbol> symbols);
  // The same for each in turn, but copied on many threads.
  void append_all(std::span<const std::span<const Symbol>> stretches);
  // The last symbol must have been kEndOfDocument, and the words appended must add up to their counts.
  void finish();

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace shardvec
