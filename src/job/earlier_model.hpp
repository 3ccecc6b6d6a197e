// A model that a run starts from.
#pragma once

#include "model/subword_layout.hpp"
#include "train/lexicon.hpp"
#include "vectors/vectors.hpp"

namespace shardvec {

class EarlierModel {
 public:
  // Refuses another dimension than the settings'.
  EarlierModel(std::string name, std::shared_ptr<const Vectors> vectors, const ModelSettings& settings);

  const std::string& name() const { return name_; }
  const Vocabulary& words() const { return vectors_->words; }
  bool loses_ngrams_in(const SubwordLayout& layout) const {
    return vectors_->subwords && vectors_->subwords->rule != layout.rule();
  }
  Provenance provenance() const { return {name_, vectors_->provenance.record, vectors_->provenance.checksum}; }
  uint64_t bytes() const;
  uint64_t checksum() const;
  // Refuses a lexicon with which it shares none.
  uint32_t shared_words(const Lexicon& lexicon) const;
  // Overwrites the rows of the shared words, and of the shared n-grams if both models cut words alike.
  void copy_into(const Model& model, const Lexicon& lexicon, const SubwordLayout& layout,
                 const ModelSettings& settings) const;

 private:
  std::string name_;
  std::shared_ptr<const Vectors> vectors_;
};

}  // namespace shardvec
