// Words and their counts, in row order. Safe to read from many threads.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace shardvec {

// In a pack.
inline constexpr uint32_t kMaxWordBytes = 4096;

class Vocabulary {
 public:
  // A count of 0 means unknown, as in a vector file.
  void add(std::string_view word, uint64_t count = 0) {
    letters_.append(word);
    ends_.push_back(letters_.size());
    counts_.push_back(count);
  }

  void set_counts(std::span<const uint64_t> counts) { counts_.assign(counts.begin(), counts.begin() + size()); }

  uint32_t size() const { return static_cast<uint32_t>(counts_.size()); }
  bool empty() const { return counts_.empty(); }
  uint64_t count(uint32_t row) const { return counts_[row]; }
  std::span<const uint64_t> counts() const { return counts_; }
  uint64_t letter_bytes() const { return letters_.size(); }

  std::string_view word(uint32_t row) const {
    const size_t begin = row == 0 ? 0 : ends_[row - 1];
    return std::string_view(letters_).substr(begin, ends_[row] - begin);
  }

  bool operator==(const Vocabulary&) const = default;

 private:
  std::string letters_;
  std::vector<size_t> ends_;
  std::vector<uint64_t> counts_;
};

// Finds a word's row; the first, if the word repeats. Borrows the vocabulary, which must not change or move.
class WordIndex {
 public:
  explicit WordIndex(const Vocabulary& vocabulary);
  std::optional<uint32_t> find(std::string_view word) const;

 private:
  size_t slot_of(std::string_view word) const;

  const Vocabulary* vocabulary_;
  std::vector<uint32_t> rows_;
};

}  // namespace shardvec
