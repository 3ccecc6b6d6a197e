// Vectors for character n-grams, from which a word that was never trained gets one.
#pragma once

#include <memory>
#include <optional>

#include "core/matrix.hpp"
#include "core/vocabulary.hpp"
#include "model/subword_layout.hpp"

namespace shardvec {

struct Subwords {
  static constexpr uint32_t kNoRow = UINT32_MAX;

  NgramRule rule;
  // Most buckets of a trained model are empty, and take no row.
  std::vector<uint32_t> row_of_bucket;
  Matrix rows;

  std::shared_ptr<Subwords> copy() const {
    return std::make_shared<Subwords>(Subwords{rule, row_of_bucket, rows.copy()});
  }
  // Bucket by bucket. Both must follow one rule.
  void add(const Subwords& other);

  struct Count {
    uint32_t all = 0;
    uint32_t filled = 0;
  };
  // Adds `weight` times each of the word's n-grams to `sum`.
  Count add_ngrams(std::string_view word, float weight, std::span<float> sum) const;

  struct Composed {
    std::string word;
    std::vector<float> values;
  };
  // The mean of the n-grams, for whichever spelling has the most of them filled. Nothing if none is.
  std::optional<Composed> compose(std::span<const std::string> spellings) const;

  // Makes composed vectors like those of these words, whose rows have length 1: about as long, and centred if they are.
  void match_unit_rows(const Vocabulary& words, bool centred);
};

}  // namespace shardvec
