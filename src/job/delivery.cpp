#include "job/delivery.hpp"
#include <algorithm>
#include <cmath>
#include <numeric>
#include "core/parallel.hpp"
#include "vectors/search.hpp"

namespace shardvec {

Matrix finish_model(Model& model, const ModelSettings& settings, const SubwordLayout& layout, Vectors* outputs,
                    unsigned threads, const std::function<void(Matrix&)>& before_centring) {
  if (settings.add_context) model.add_context(threads);
  if (outputs != nullptr) {
    if (settings.hierarchical_softmax) outputs->tree = model.copy_tree();
    if (settings.negative > 0) outputs->context = model.take_context();
    outputs->positions = std::move(model.tables[kPositionSide]).into_matrix();
  }
  Matrix rows = model.take_vectors(layout.ngram_rows());
  if (before_centring) before_centring(rows);
  if (settings.center) center_rows(rows, threads, rows.rows() - layout.ngram_rows().size());
  return rows;
}

void smooth_rows(Matrix& rows, size_t words, double strength, unsigned threads) {
  constexpr size_t kSteadyWords = 10'000;
  constexpr size_t kMostNeighbours = 30;
  // In a small vocabulary so many would reach into other topics.
  const size_t neighbours = std::min(kMostNeighbours, words / 100);
  if (strength == 0 || neighbours == 0) return;
  normalize_rows(rows, threads, words);
  std::vector<uint32_t> all(words);
  std::iota(all.begin(), all.end(), 0U);
  const Matrix steady = take_rows(rows, std::span(all).first(std::min(kSteadyWords, words)));
  const std::vector<Neighbours> found = neighbours_of(rows, steady.rows(), all, neighbours, threads);
  const auto weight = [](const Neighbour& near) { return std::pow(std::max(near.score, 0.0F), 3); };
  parallel_ranges(words, 1024, threads, [&](size_t begin, size_t end) {
    for (size_t word = begin; word < end; ++word) {
      double total = 0;
      for (const Neighbour& near : found[word]) total += weight(near);
      if (total == 0) continue;
      for (const Neighbour& near : found[word])
        add_scaled(rows.row(word), steady.row(near.row).data(), static_cast<float>(strength * weight(near) / total));
    }
  });
  center_rows(rows, threads, words);
}

void deliver(Vectors& vectors, const ModelSettings& settings, const SubwordLayout& layout, unsigned threads) {
  const uint32_t words = vectors.words.size();
  if (settings.ensemble > 1) normalize_rows(vectors.matrix, threads, words);
  smooth_rows(vectors.matrix, words, settings.smooth, threads);
  if (layout.rule().buckets == 0 || vectors.matrix.rows() == 0) return;
  std::vector<uint32_t> row_of_bucket(layout.rule().buckets, Subwords::kNoRow);
  for (uint32_t ngram = 0; ngram < layout.ngram_buckets().size(); ++ngram)
    row_of_bucket[layout.ngram_buckets()[ngram]] = ngram;
  Matrix of_words = vectors.matrix.take_front(words);
  vectors.subwords = std::make_shared<Subwords>(
      Subwords{layout.rule(), std::move(row_of_bucket), std::exchange(vectors.matrix, std::move(of_words))});
  if (settings.ensemble > 1 || settings.center) vectors.subwords->match_unit_rows(vectors.words, settings.center);
}

}  // namespace shardvec
