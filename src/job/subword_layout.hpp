// Which rows of the input table a vocabulary's words and their character n-grams get.
#pragma once

#include "model/model.hpp"
#include "vectors/vectors.hpp"

namespace shardvec {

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
