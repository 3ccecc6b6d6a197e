// Words with one row of the matrix each, and the arithmetic on rows that the whole module shares.
#pragma once

#include "core/matrix.hpp"
#include "core/vocabulary.hpp"

namespace shardvec {

struct Vectors {
  Vocabulary words;
  Matrix matrix;
};

// Summed in double precision, in a fixed order.
double dot(std::span<const float> left, std::span<const float> right);
// 0 if either is all zero.
double cosine(std::span<const float> left, std::span<const float> right);

// To length 1. A row of zeros stays as it is.
void normalize(std::span<float> row);
void normalize_rows(Matrix& matrix, unsigned threads);
// Normalises, subtracts the mean of the first rows, which should be the most frequent words, and normalises again.
void center_rows(Matrix& matrix, unsigned threads);

// Copies of those rows, in that order.
Matrix take_rows(const Matrix& matrix, std::span<const uint32_t> rows);
Vectors take_rows(const Vocabulary& words, const Matrix& matrix, std::span<const uint32_t> rows);
inline Vectors take_rows(const Vectors& vectors, std::span<const uint32_t> rows) {
  return take_rows(vectors.words, vectors.matrix, rows);
}

}  // namespace shardvec
