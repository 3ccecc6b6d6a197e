#include "model/subword_layout.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace shardvec {
namespace {

constexpr uint32_t kNoBucketRow = UINT32_MAX;
// A rarer n-gram would only repeat what its words' own rows learn, and most n-grams are that rare.
constexpr uint8_t kFewestWords = 3;
// A longer token is no word, and would size every worker's lists.
constexpr size_t kMostNgrams = 96;

std::vector<uint32_t> distinct_buckets(const NgramRule& rule, std::string_view word) {
  std::vector<uint32_t> buckets = rule.buckets_of(word);
  buckets.resize(std::min(buckets.size(), kMostNgrams));
  std::ranges::sort(buckets);
  buckets.erase(std::unique(buckets.begin(), buckets.end()), buckets.end());
  return buckets;
}

bool continues_character(char byte) { return (byte & 0xC0) == 0x80; }

}  // namespace

std::vector<uint32_t> NgramRule::buckets_of(std::string_view word) const {
  constexpr uint32_t kFnvStart = 2166136261U;
  constexpr uint32_t kFnvPrime = 16777619U;
  std::vector<uint32_t> found;
  // fastText's token for the end of a line has none.
  if (buckets == 0 || word == "</s>") return found;
  const std::string marked = '<' + std::string(word) + '>';
  for (size_t start = 0; start < marked.size(); ++start) {
    if (continues_character(marked[start])) continue;
    uint32_t hash = kFnvStart;
    for (size_t at = start, letters = 1; at < marked.size() && letters <= longest; ++letters) {
      // The sign extension is a slip of fastText's that its files now depend on.
      do {
        hash = (hash ^ static_cast<uint32_t>(static_cast<int8_t>(marked[at++]))) * kFnvPrime;
      } while (at < marked.size() && continues_character(marked[at]));
      const bool is_bare_mark = letters == 1 && (start == 0 || at == marked.size());
      if (letters >= shortest && !is_bare_mark) found.push_back(hash % buckets);
    }
  }
  return found;
}

SubwordLayout::SubwordLayout(const Vocabulary& words, const ModelSettings& settings) : composition_(words.size()) {
  if (!settings.subwords) return;
  rule_ = {settings.minn, settings.maxn, settings.buckets};
  // Hot rows and the exchange take the first rows for the busiest. Subsampling leaves about the root of a count.
  const auto traffic_of = [&](uint32_t word) { return std::sqrt(static_cast<float>(words.count(word))); };
  const auto buckets_of = [&](uint32_t word) {
    return words.count(word) > settings.whole_above ? std::vector<uint32_t>()
                                                    : distinct_buckets(rule_, words.word(word));
  };
  std::vector<uint8_t> users(rule_.buckets);
  std::vector<float> traffic(rule_.buckets);
  for (uint32_t word = 0; word < words.size(); ++word) {
    for (const uint32_t bucket : buckets_of(word)) {
      if (users[bucket] < kFewestWords) ++users[bucket];
      traffic[bucket] += traffic_of(word);
    }
  }
  for (uint32_t bucket = 0; bucket < rule_.buckets; ++bucket) {
    if (users[bucket] == kFewestWords) ngram_buckets_.push_back(bucket);
  }
  std::ranges::stable_sort(ngram_buckets_, std::greater(), [&](uint32_t bucket) { return traffic[bucket]; });

  std::vector<uint32_t> row_of_bucket(rule_.buckets, kNoBucketRow);
  std::vector<uint32_t> own_rows;
  for (uint32_t row = 0; row < words.size() + ngram_buckets_.size(); ++row) {
    const auto word = static_cast<uint32_t>(own_rows.size());
    const size_t ngram = ngram_rows_.size();
    if (ngram == ngram_buckets_.size() || (word < words.size() && traffic_of(word) >= traffic[ngram_buckets_[ngram]])) {
      own_rows.push_back(row);
    } else {
      ngram_rows_.push_back(row_of_bucket[ngram_buckets_[ngram]] = row);
    }
  }

  composition_ = {};
  std::vector<Composition::Part> parts;
  for (uint32_t word = 0; word < words.size(); ++word) {
    parts = {{own_rows[word], 1}};
    for (const uint32_t bucket : buckets_of(word)) {
      if (row_of_bucket[bucket] != kNoBucketRow) parts.push_back({row_of_bucket[bucket], 0});
    }
    const auto count = static_cast<float>(parts.size());
    parts.front().weight = std::max(static_cast<float>(settings.own_weight), 1 / count);
    for (Composition::Part& part : std::span(parts).subspan(1)) part.weight = (1 - parts.front().weight) / (count - 1);
    composition_.add_word(parts);
  }
}

}  // namespace shardvec
