// Vectors for character n-grams, from which a word that was never trained gets one.
#pragma once

#include <optional>

#include "core/matrix.hpp"
#include "core/vocabulary.hpp"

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

struct Subwords {
  static constexpr uint32_t kNoRow = UINT32_MAX;

  NgramRule rule;
  // Most buckets of a trained model are empty, and take no row.
  std::vector<uint32_t> row_of_bucket;
  Matrix rows;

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
