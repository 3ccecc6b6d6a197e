#include "job/earlier_model.hpp"

#include <algorithm>

#include "core/bytes.hpp"
#include "core/error.hpp"

namespace shardvec {

EarlierModel::EarlierModel(std::string name, std::shared_ptr<const Vectors> vectors, const ModelSettings& settings)
    : name_(std::move(name)), vectors_(std::move(vectors)) {
  if (vectors_->matrix.dim() != settings.dim) {
    fail("{0}: its vectors have {1} dimensions, and ⟦dim⟧ is {2}; add ⟦dim⟧ {1}", name_, vectors_->matrix.dim(),
         settings.dim);
  }
}

uint64_t EarlierModel::bytes() const {
  const uint64_t ngrams = vectors_->subwords ? vectors_->subwords->rows.rows() : 0;
  return (vectors_->matrix.rows() + vectors_->context.rows() + vectors_->tree.rows() + ngrams) *
         vectors_->matrix.stride() * sizeof(float);
}

uint64_t EarlierModel::checksum() const {
  return shardvec::checksum(
      as_bytes(std::span(vectors_->matrix.data(), vectors_->matrix.rows() * vectors_->matrix.stride())));
}

uint32_t EarlierModel::shared_words(const Lexicon& lexicon) const {
  const WordIndex index(words());
  uint32_t shared = 0;
  for (uint32_t row = 0; row < lexicon.words.size() && lexicon.words.count(row) > 0; ++row) {
    if (index.find(lexicon.words.word(row))) ++shared;
  }
  if (shared == 0) fail("{}: it shares no word with the corpus; check that both were tokenized alike", name_);
  return shared;
}

void EarlierModel::copy_into(const Model& model, const Lexicon& lexicon, const SubwordLayout& layout,
                             const ModelSettings& settings) const {
  const Table& inputs = model[kInputSide];
  if (const Subwords* subwords = vectors_->subwords.get(); subwords != nullptr && subwords->rule == layout.rule()) {
    for (size_t ngram = 0; ngram < layout.ngram_rows().size(); ++ngram) {
      const uint32_t earlier = subwords->row_of_bucket[layout.ngram_buckets()[ngram]];
      if (earlier != Subwords::kNoRow)
        std::ranges::copy(subwords->rows.row(earlier), inputs.row(layout.ngram_rows()[ngram]));
    }
  }
  // The rows run from -window to window, so two windows have their middles in common.
  const Table& positions = model[kPositionSide];
  const size_t shared = std::min(positions.rows(), vectors_->positions.rows());
  std::copy_n(vectors_->positions.row((vectors_->positions.rows() - shared) / 2).data(), shared * positions.stride(),
              positions.row((positions.rows() - shared) / 2));
  const WordIndex index(words());
  for (uint32_t row = 0; row < lexicon.words.size(); ++row) {
    const std::optional<uint32_t> earlier = index.find(lexicon.words.word(row));
    if (!earlier || !has_vector(vectors_->matrix.row(*earlier))) continue;
    model.set_vector(row, vectors_->matrix.row(*earlier));
    if (vectors_->context.rows() > 0 && settings.negative > 0)
      std::ranges::copy(vectors_->context.row(*earlier),
                        model[kOutputSide].row(size_t{row} * settings.outputs_per_word()));
  }
  if (!settings.hierarchical_softmax || vectors_->tree.rows() != lexicon.words.size()) return;
  for (uint32_t row = 0; row < lexicon.words.size(); ++row) {
    const std::optional<uint32_t> earlier = index.find(lexicon.words.word(row));
    if (!earlier || words().count(*earlier) != lexicon.words.count(row)) return;
  }
  for (size_t node = 0; node < vectors_->tree.rows(); ++node)
    std::ranges::copy(vectors_->tree.row(node), model[kOutputSide].row((node + 1) * settings.outputs_per_word() - 1));
}

}  // namespace shardvec
