// Words with one row of the matrix each, and the arithmetic on rows that the whole module shares.
#pragma once

#include <functional>
#include <memory>

#include "vectors/record.hpp"
#include "vectors/resamples.hpp"
#include "vectors/subwords.hpp"

namespace shardvec {

// A trained model, with all that is known of it. Each table that it lacks has no rows.
struct Vectors {
  Vectors copy() const {
    return {words,
            matrix.copy(),
            subwords ? subwords->copy() : nullptr,
            provenance,
            context.copy(),
            tree.copy(),
            positions.copy(),
            {},
            resamples};
  }
  // Of each word with its row. It is the same in every format that keeps the values, and in any order of the words.
  uint64_t checksum() const;
  // Both tie a record to the rows as they are now.
  void set_record(Json record);
  void add_step(const Step& step);

  Vocabulary words;
  Matrix matrix;
  std::shared_ptr<Subwords> subwords = {};
  Provenance provenance = {};
  Matrix context = {};  // by word
  Matrix tree = {};     // by node; it fits only the counts that it was trained with
  Matrix positions = {};
  std::string attachment = {};  // a caller's own bytes, which a model file keeps
  std::vector<Resample> resamples = {};
};

// Rare words lie close together, and there are enough of them to drag a mean their way.
inline constexpr uint32_t kCentringWords = 30'000;

// Summed in double precision, in a fixed order.
double dot(std::span<const float> left, std::span<const float> right);
// NaN if either is all zero.
double cosine(std::span<const float> left, std::span<const float> right);

// To length 1. A row of zeros stays as it is.
void normalize(std::span<float> row);
// Both leave any rows after the first `rows` alone.
void normalize_rows(Matrix& matrix, unsigned threads, size_t rows = SIZE_MAX);
// Normalises, subtracts the mean of the first rows, which should be the most frequent words, and normalises again.
void center_rows(Matrix& matrix, unsigned threads, size_t rows = SIZE_MAX);

// Zeros stand for no vector.
bool has_vector(std::span<const float> row);
// Drops the others, and keeps the order.
void keep_rows(Vectors& vectors, const std::function<bool(uint32_t row)>& is_kept);
// Copies of those rows, in that order.
Matrix take_rows(const Matrix& matrix, std::span<const uint32_t> rows);
Vectors take_rows(const Vocabulary& words, const Matrix& matrix, std::span<const uint32_t> rows);
inline Vectors take_rows(const Vectors& vectors, std::span<const uint32_t> rows) {
  return take_rows(vectors.words, vectors.matrix, rows);
}

}  // namespace shardvec
