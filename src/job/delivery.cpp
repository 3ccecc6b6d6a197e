#include "job/delivery.hpp"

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

void deliver(Vectors& vectors, const ModelSettings& settings, const SubwordLayout& layout, unsigned threads) {
  const uint32_t words = vectors.words.size();
  if (settings.ensemble > 1) normalize_rows(vectors.matrix, threads, words);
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
