// An open pack. Opening reads only its header and index. All threads share one Pack; each has its own BlockReader.
#pragma once

#include <atomic>
#include <functional>

#include "core/hooks.hpp"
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

// Consecutive records. Their fields, if there are any, are a section.
struct RecordRun {
  uint32_t records;
  uint32_t documents;       // those that have words
  std::string_view worded;  // which those are, compressed
};

// Documents that are not independent, such as an author's.
struct DocumentGroups {
  std::string field = {};
  std::vector<uint32_t> keys = {};  // by document: the hash of its value
  uint64_t count = 0;
};

enum class IoMode { mmap, read };

class Slice;

class Pack {
 public:
  explicit Pack(const Path& path) : Pack(File::open(path)) {}
  explicit Pack(File file);
  ~Pack();

  static bool is_pack(const Path& path) { return starts_with_magic(path, kPackKind); }

  const std::string& name() const { return mapping_.file().name(); }
  uint64_t bytes() const { return mapping_.bytes().size(); }
  uint32_t version() const { return container_.version(); }
  const PackTotals& totals() const;
  const std::string& recipe() const { return recipe_; }
  std::span<const BlockInfo> blocks() const;
  double tokens_in_block() const { return static_cast<double>(totals().tokens) / static_cast<double>(blocks().size()); }
  // The source's documents, with or without words, and the names of their fields. A RecordReader reads them.
  uint64_t records() const;
  const std::vector<std::string>& fields() const { return fields_; }
  const DocumentGroups& groups() const { return groups_; }

  // Each may be called once, in this order, before anything borrows the pack.
  // From then on it reads as a pack of only the chosen records would. One of them must have words.
  void select(std::vector<bool> records, std::string recipe, const ProgressCallback& progress);
  void set_groups(DocumentGroups groups) { groups_ = std::move(groups); }

  // Visits words by id until `visit` returns false, holding only a few thousand at a time.
  void for_each_word(const std::function<bool(std::string_view word, uint64_t count)>& visit) const;
  // The most frequent words. Their rows are their ids.
  Vocabulary vocabulary(uint64_t min_count = 1, uint64_t max_words = kMaxWords) const;

  // Checks every checksum, and that the words, the blocks, the records and the totals agree.
  void verify(unsigned threads) const;

 private:
  friend class BlockReader;
  friend class RecordReader;
  friend class Slice;

  void read_record_index(ByteReader& reader);

  MappedFile mapping_;
  Container container_;
  PackTotals totals_;
  std::string recipe_;
  size_t word_sections_ = 0;
  std::vector<BlockInfo> blocks_;
  uint64_t records_ = 0;
  std::vector<std::string> fields_;
  std::vector<RecordRun> record_runs_;
  std::unique_ptr<const Slice> slice_;
  DocumentGroups groups_;
  mutable std::atomic<uint64_t> blocks_read_ = 0;  // by all readers
};

// Allocates only when constructed, and at a thread's first reads.
class BlockReader {
 public:
  explicit BlockReader(const Pack& pack, IoMode mode = IoMode::mmap)
      : pack_(pack), mode_(mode), buffer_(mode == IoMode::read ? max_block_bytes() : 0, '\0') {}

  // Checked against its checksum and the vocabulary's size. Valid until the next read. A block ends with a sentence,
  // unless one sentence fills it. A large pack's pages are released now and then.
  std::span<const Symbol> read(size_t block);
  void read_ahead(size_t block) const;

 private:
  friend class Slice;

  std::span<const Symbol> read_stored(size_t block);

  const Pack& pack_;
  IoMode mode_;
  std::string buffer_;
  BlockDecoder decoder_;
  // For a slice: what it takes of one of the file's blocks, and its own block.
  size_t chosen_from_ = SIZE_MAX;
  std::vector<Symbol> chosen_;
  std::vector<Symbol> gathered_;
};

}  // namespace shardvec
