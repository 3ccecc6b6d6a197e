// Which rows of the input table a vocabulary's words and their character n-grams get.
#pragma once

#include "core/vocabulary.hpp"
#include "model/model.hpp"

namespace shardvec {

// fastText's rule, so that each program can use the other's models.
struct NgramRule {
  uint32_t shortest = 0;
  uint32_t longest = 0;
  uint32_t buckets = 0;

  // One for each n-gram of the word between < and >, in the order of their starts.
  std::vector<uint32_t> buckets_of(std::string_view word) const;
  bool operator==(const NgramRule&) const = default;
};

// It follows from the words, their counts and the settings alone, so a checkpoint's can be made again.
class SubwordLayout {
 public:
  SubwordLayout() = default;
  // Without subwords, each word is its own row.
  SubwordLayout(const Vocabulary& words, const ModelSettings& settings);

  const Composition& composition() const { return composition_; }
  const NgramRule& rule() const { return rule_; }
  // Rising, and the bucket of each.
  std::span<const uint32_t> ngram_rows() const { return ngram_rows_; }
  std::span<const uint32_t> ngram_buckets() const { return ngram_buckets_; }

 private:
  NgramRule rule_;
  Composition composition_;
  std::vector<uint32_t> ngram_rows_;
  std::vector<uint32_t> ngram_buckets_;
};

}  // namespace shardvec
