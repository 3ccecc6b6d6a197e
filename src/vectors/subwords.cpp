#include "vectors/subwords.hpp"

#include <algorithm>
#include <cmath>

#include "vectors/vectors.hpp"

namespace shardvec {

Subwords::Count Subwords::add_ngrams(std::string_view word, float weight, std::span<float> sum) const {
  Count count;
  for (const uint32_t bucket : rule.buckets_of(word)) {
    ++count.all;
    if (row_of_bucket[bucket] == kNoRow) continue;
    ++count.filled;
    add_scaled(sum, rows.row(row_of_bucket[bucket]).data(), weight);
  }
  return count;
}

std::optional<Subwords::Composed> Subwords::compose(std::span<const std::string> spellings) const {
  std::optional<Composed> best;
  uint32_t most = 0;
  for (const std::string& spelling : spellings) {
    std::vector<float> values(rows.dim());
    const Count count = add_ngrams(spelling, 1, values);
    if (count.filled <= most) continue;
    most = count.filled;
    for (float& value : values) value /= static_cast<float>(count.all);
    best = {spelling, std::move(values)};
  }
  return best;
}

void Subwords::add(const Subwords& other) {
  Matrix sums(rows.rows() + other.rows.rows(), rows.dim());
  uint32_t filled = 0;
  for (uint32_t bucket = 0; bucket < rule.buckets; ++bucket) {
    if (row_of_bucket[bucket] == kNoRow && other.row_of_bucket[bucket] == kNoRow) continue;
    for (const Subwords* part : {static_cast<const Subwords*>(this), &other}) {
      if (const uint32_t row = part->row_of_bucket[bucket]; row != kNoRow)
        add_scaled(sums.row(filled), part->rows.row(row).data(), 1);
    }
    row_of_bucket[bucket] = filled++;
  }
  sums.keep_first(filled);
  rows = std::move(sums);
}

void Subwords::match_unit_rows(const Vocabulary& words, bool centred) {
  std::vector<double> sum(rows.dim());
  std::vector<float> mean(rows.dim());
  double squares = 0;
  double examined = 0;
  for (uint32_t row = 0; row < std::min(words.size(), kCentringWords); ++row) {
    std::ranges::fill(mean, 0.0F);
    const double filled = add_ngrams(words.word(row), 1, mean).filled;
    if (filled == 0) continue;
    ++examined;
    squares += dot(mean, mean) / (filled * filled);
    for (size_t d = 0; d < mean.size(); ++d) sum[d] += mean[d] / filled;
  }
  if (examined == 0) return;
  for (size_t d = 0; d < mean.size(); ++d) mean[d] = centred ? static_cast<float>(sum[d] / examined) : 0;
  const double spread = squares / examined - dot(mean, mean);
  if (!(spread > 0)) return;
  const auto scale = static_cast<float>(1 / std::sqrt(spread));
  for (const uint32_t row : row_of_bucket) {
    if (row == kNoRow) continue;
    std::ranges::transform(rows.row(row), mean, rows.row(row).begin(),
                           [&](float value, float shared) { return (value - shared) * scale; });
  }
}

}  // namespace shardvec
