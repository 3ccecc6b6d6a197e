// Writes a pack: first every word, then the symbols. One thread calls it, and it compresses on many.
// The bytes depend only on what is added, not on the threads or on how the calls divide it.
#pragma once

#include <memory>
#include <span>

#include "corpus/records.hpp"

namespace shardvec {

// How a corpus is divided and summed up, which a slice does likewise.
// Blocks are the units that threads share out, so a small corpus gets small ones.
size_t block_symbols_for(uint64_t tokens);
// The longest run of whole sentences that fits, or all that fits of one sentence.
std::span<const Symbol> first_block(std::span<const Symbol> symbols, size_t limit = kMaxBlockSymbols);
// As the index stores it.
struct BlockCounts {
  uint32_t symbols;
  uint32_t sentences = 0;
  uint32_t documents = 0;
};
BlockCounts count_ends(std::span<const Symbol> block);
uint64_t checksum_of_words(const Vocabulary& words);
uint64_t extend_checksum(uint64_t so_far, uint64_t content);

class PackWriter {
 public:
  // `recipe` is JSON that says how the text became tokens. The file must be empty and outlive the writer.
  PackWriter(const File& file, std::string recipe, unsigned threads)
      : container_(file, kPackKind), recipe_(std::move(recipe)), threads_(threads), encoders_(threads) {}

  // By falling count, and ties by rising bytes.
  void add_word(std::string_view word, uint64_t count);
  // The same for each of these in turn, on many threads.
  void add_words(std::vector<Vocabulary> parts) { write_words(std::move(parts), true); }
  void append(std::span<const Symbol> symbols) { append_all({&symbols, 1}); }
  // The same for each in turn, but copied on many threads.
  void append_all(std::span<const std::span<const Symbol>> stretches);
  // The last symbol must have been kEndOfDocument, and the words appended must add up to their counts.
  PackTotals finish(RecordWriter* records = nullptr);

 private:
  void write_words(std::vector<Vocabulary> parts, bool holds_back);
  void add_sections(std::span<const EncodedSection> sections);
  void copy_arrivals();
  void write_blocks(size_t held_back);

  ContainerWriter container_;
  std::string recipe_;
  unsigned threads_;
  PackTotals totals_;

  Vocabulary pending_words_;
  uint32_t word_section_count_ = 0;
  Vocabulary last_word_;
  uint64_t counted_tokens_ = 0;

  size_t block_symbols_ = 0;  // 0 while words are being added
  std::unique_ptr<Symbol[]> room_;
  size_t capacity_ = 0;
  size_t pending_ = 0;
  // Of the pending symbols, those not copied yet, and where they go.
  std::vector<std::pair<std::span<const Symbol>, size_t>> arriving_;
  std::vector<std::optional<BlockEncoder>> encoders_;
  std::string block_index_;
};

}  // namespace shardvec
