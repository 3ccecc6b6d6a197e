// An open pack. Opening reads only its header and index. All threads share one Pack; each has its own BlockReader.
#pragma once

#include <atomic>
#include <functional>

#include "core/vocabulary.hpp"
#include "corpus/codecs.hpp"
#include "files/file.hpp"

namespace shardvec {

struct PackTotals {
  uint64_t tokens = 0;
  uint64_t sentences = 0;
  uint64_t documents = 0;
  uint64_t words = 0;
  // Of the words and symbols, not of their compressed form: the corpus's identity.
  uint64_t checksum = 0;
};

struct BlockInfo {
  uint32_t symbols;
  uint32_t tokens;
  // Of the block's first symbol, counted from the start of the corpus.
  uint64_t document;
};

enum class IoMode { mmap, read };

class Pack {
 public:
  explicit Pack(const Path& path) : Pack(File::open(path)) {}
  explicit Pack(File file);

  static bool is_pack(const Path& path) { return starts_with_magic(path, kPackKind); }

  const std::string& name() const { return mapping_.file().name(); }
  uint64_t bytes() const { return mapping_.bytes().size(); }
  uint32_t version() const { return container_.version(); }
  const PackTotals& totals() const { return totals_; }
  const std::string& recipe() const { return recipe_; }
  std::span<const BlockInfo> blocks() const { return blocks_; }
  double tokens_in_block() const { return static_cast<double>(totals_.tokens) / static_cast<double>(blocks_.size()); }

  // Visits words by id until `visit` returns false, holding only a few thousand at a time.
  void for_each_word(const std::function<bool(std::string_view word, uint64_t count)>& visit) const;
  // The most frequent words. Their rows are their ids.
  Vocabulary vocabulary(uint64_t min_count = 1, uint64_t max_words = kMaxWords) const;

  // Checks every checksum, and that the words, the blocks and the totals agree.
  void verify(unsigned threads) const;

 private:
  friend class BlockReader;

  MappedFile mapping_;
  Container container_;
  PackTotals totals_;
  std::string recipe_;
  size_t word_sections_ = 0;
  std::vector<BlockInfo> blocks_;
  mutable std::atomic<uint64_t> blocks_read_ = 0;  // by all readers
};

// Allocates only when constructed, and at a thread's first read.
class BlockReader {
 public:
  explicit BlockReader(const Pack& pack, IoMode mode = IoMode::mmap)
      : pack_(pack), mode_(mode), buffer_(mode == IoMode::read ? max_block_bytes() : 0, '\0') {}

  // Checked against its checksum and the vocabulary's size. Valid until the next read. A block ends with a sentence,
  // unless one sentence fills it. A large pack's pages are released now and then.
  std::span<const Symbol> read(size_t block);
  void read_ahead(size_t block) const;

 private:
  const Pack& pack_;
  IoMode mode_;
  std::string buffer_;
  BlockDecoder decoder_;
};

}  // namespace shardvec
