// Gives words provisional ids as they first appear, and keeps their counts. Threads look up and insert at once, without
// locks; growing and emptying need the table to themselves.
#pragma once

#include <atomic>

#include "corpus_tools/counting/scratch.hpp"

namespace shardvec {

class WordTable {
 public:
  static constexpr size_t kMaxBatch = 1024;

  // The ends of sentences and documents have the ids that they have as symbols.
  WordTable(uint64_t memory_bytes, unsigned threads);

  // Whether every thread could add one more batch of new words.
  bool has_room() const;
  // Each word must be followed by kTokenPadding readable bytes.
  void find_or_add(std::span<const std::string_view> words, Symbol* ids);
  uint64_t* counts() const { return reinterpret_cast<uint64_t*>(counts_.data()); }
  uint32_t size() const { return size_; }

  // For when no thread is adding. Neither a free slot nor that of an end has an id.
  size_t slot_count() const { return size_t{1} << slot_bits_; }
  std::optional<Symbol> id_in(size_t slot) const;
  std::string_view word_in(size_t slot) const;
  // Whether the limit on memory leaves this much for each word, and room for a copy of the letters.
  bool can_spare(uint64_t bytes_for_word) const;

  // False if that would pass the limit on memory.
  bool grow();
  // Writes each word's count, id and letters, by rising bytes. The table must then be cleared before any other use.
  void write_sorted(Tape& tape, unsigned threads);
  void clear();

 private:
  // A word of up to 12 bytes is its own key. A longer one has its hash in `head`, with a low byte of zero that no word
  // starts with, and the offset of its letters in `tail`.
  struct Key {
    uint64_t head;
    uint32_t tail;
    uint32_t home;  // the slot where the search starts
  };
  struct Slot {
    uint64_t head;
    uint32_t tail;
    uint32_t state;  // kFree, kClaimed, or kFirstId plus the id
  };

  Slot* slots() const { return reinterpret_cast<Slot*>(slots_.data()); }
  Key key_of(std::string_view word) const;
  Symbol search(std::string_view word, const Key& key);
  void move_in(std::span<const Slot> entries);
  std::string_view long_word(uint32_t offset) const;
  std::string_view sorted_word(const Slot& entry, std::span<char, 12> buffer) const;
  std::span<Slot> sort(unsigned threads);

  uint64_t memory_bytes_;
  unsigned threads_;
  size_t slack_words_;
  size_t letter_limit_;
  unsigned slot_bits_;
  PageBuffer slots_;
  PageBuffer counts_;
  PageBuffer letters_;
  alignas(kCacheLine) std::atomic<uint32_t> size_ = 0;
  std::atomic<uint32_t> letters_used_ = 0;
};

}  // namespace shardvec
