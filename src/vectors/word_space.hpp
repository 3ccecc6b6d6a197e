// Vectors under a name, whose words are found as people type them. Any thread may call what is const.
#pragma once

#include <functional>
#include <memory>

#include "core/hooks.hpp"
#include "core/json_fwd.hpp"
#include "vectors/vectors.hpp"

namespace shardvec {

struct MissingWord {
  std::string word;
  std::optional<std::string> suggestion;
};

Json json_of(const std::vector<MissingWord>& unknown);

// It leaves out every word whose row is zeros, so no analysis meets a word without a vector.
class WordSpace {
 public:
  // Borrows the vectors, and never changes them. `rows`, if given, stand for theirs. The name is for messages and
  // results.
  WordSpace(const Vectors& vectors, std::string name, const Matrix* rows = nullptr);
  WordSpace(Vectors&& vectors, std::string name);

  const Vectors& vectors() const { return *vectors_; }
  const Vocabulary& words() const { return vectors_->words; }
  const Matrix& matrix() const { return *matrix_; }
  const std::string& name() const { return name_; }
  const WordIndex& index() const { return index_; }
  std::string word(uint32_t row) const { return std::string(words().word(row)); }

  std::optional<uint32_t> find_exactly(std::string_view word) const { return if_present(index_.find(word)); }
  std::optional<uint32_t> find(std::string_view typed) const;
  const std::shared_ptr<Subwords>& subwords() const { return vectors_->subwords; }
  Provenance provenance() const {
    return {name_, vectors_->provenance.record, vectors_->provenance.checksum, vectors_->resamples.size()};
  }

  // Which one this is, from 0. A resample has the whole's words and spellings, and rows of length 1. It finds no word
  // that it lacks, and composes none.
  std::optional<uint32_t> resample() const { return resample_; }
  void for_each_resample(unsigned threads, const ProgressCallback& progress,
                         const std::function<void(const WordSpace& resample)>& visit) const;
  std::optional<uint32_t> if_present(std::optional<uint32_t> row) const {
    return row && resample_ && !has_vector(matrix_->row(*row)) ? std::nullopt : row;
  }
  // From its n-grams alone. Nothing for a phrase, or if the vectors have none of them.
  std::optional<Subwords::Composed> compose(std::string_view typed) const;
  // Its row, or else what `compose` gives.
  std::optional<Subwords::Composed> vector_of(std::string_view typed) const;
  // Those that `find` misses and `compose` makes, each once.
  std::vector<std::string> composed_among(std::span<const std::string> typed) const;
  // NaN if either word has no vector.
  double cosine(std::string_view first, std::string_view second) const;
  // The rows of the known words, in order, each once.
  std::vector<uint32_t> find_distinct(std::span<const std::string> typed) const;
  // Those without a vector, each once, with a warning. Also says if it respelt or composed any.
  std::vector<MissingWord> report_unknown(std::span<const std::string> typed, const Hooks& hooks) const;

  // These reuse vectors that are owned, and copy those that are borrowed.
  Vectors release() &&;
  WordSpace with_unit_rows(unsigned threads) &&;

 private:
  std::vector<std::string> suggest(const std::string& typed) const;

  std::unique_ptr<Vectors> owned_;
  const Vectors* vectors_;
  const Matrix* matrix_;
  WordIndex index_;
  std::string name_;
  std::optional<uint32_t> resample_;
};

// Opened in turn and once each, so that only one need be in memory.
struct RunSeries {
  size_t count;
  std::function<WordSpace(size_t run)> open;
};

struct WordSelection {
  Vectors vectors;
  std::vector<MissingWord> unknown;
  std::vector<std::string> composed = {};
};

// Copies of the listed words' rows, in the list's order. Refuses a list with no known word.
WordSelection select_words(const WordSpace& space, std::span<const std::string> list, std::string_view list_name,
                           const Hooks& hooks);

}  // namespace shardvec
