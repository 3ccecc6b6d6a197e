// Some of a pack's documents, seen as the pack that they alone would make: with its words, blocks and checksum. It
// holds no text, only where each block starts among the chosen symbols. Threads share it.
#pragma once

#include "corpus/pack.hpp"

namespace shardvec {

class Slice {
 public:
  // Reads the chosen documents twice: to count their words, and to cut them into blocks. Some record must have words.
  Slice(const Pack& pack, std::vector<bool> records, const ProgressCallback& progress);

  bool has_record(uint64_t record) const { return has_record_[record]; }
  uint64_t records() const { return records_; }
  const PackTotals& totals() const { return totals_; }
  const Vocabulary& words() const { return words_; }
  std::span<const BlockInfo> blocks() const { return blocks_; }
  // Valid until the reader's next use.
  std::span<const Symbol> read(size_t block, BlockReader& reader) const {
    return gather(block_starts_[block], blocks_[block].symbols, reader);
  }

 private:
  std::span<const Symbol> chosen_in(size_t stored, BlockReader& reader) const;
  std::span<const Symbol> gather(uint64_t start, size_t size, BlockReader& reader) const;
  std::vector<uint64_t> count_symbols(BlockReader& reader, const ProgressCallback& progress);
  void rank_words(std::span<const uint64_t> counts);
  void cut_blocks(BlockReader& reader, const ProgressCallback& progress);

  const Pack& pack_;
  std::vector<bool> has_record_;
  std::vector<bool> has_document_;
  uint64_t records_ = 0;
  PackTotals totals_;
  Vocabulary words_;
  std::vector<Symbol> new_symbols_;
  std::vector<BlockInfo> blocks_;
  // The chosen symbols before each of its own blocks; and before each of the file's, and the end.
  std::vector<uint64_t> block_starts_;
  std::vector<uint64_t> stored_starts_ = {0};
};

}  // namespace shardvec
