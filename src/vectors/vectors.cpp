#include "vectors/vectors.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include <fmt/format.h>
#include "core/bytes.hpp"
#include "core/json.hpp"
#include "core/parallel.hpp"
#include "core/text.hpp"
#include "core/version.hpp"

namespace shardvec {

uint64_t Vectors::checksum() const {
  uint64_t sum = 0;
  for (uint32_t row = 0; row < words.size(); ++row) {
    if (has_vector(matrix.row(row)))
      sum += shardvec::checksum(as_bytes(matrix.row(row)), shardvec::checksum(words.word(row)));
  }
  return sum;
}

void Vectors::set_record(Json record) {
  const uint64_t sum = checksum();
  record["checksum"] = checksum_text(sum);
  provenance = {"", compact_json(record), sum};
}

void Vectors::add_step(const Step& step) {
  Json inputs = Json::array();
  for (const Provenance& input : step.inputs) inputs.push_back(input.as_input());
  set_record({{"command", step.command},
              {"version", version()},
              {"method", fmt::format("{}", fmt::join(step.sentences, " "))},
              {"sentences", step.sentences},
              {"keeps_run", step.keeps_run},
              {"inputs", std::move(inputs)}});
}

double dot(std::span<const float> left, std::span<const float> right) {
  // Several sums, so that each addition need not wait for the last.
  std::array<double, 8> sums{};
  size_t start = 0;
  for (; start + sums.size() <= left.size(); start += sums.size()) {
    for (size_t i = 0; i < sums.size(); ++i) sums[i] += double{left[start + i]} * right[start + i];
  }
  for (; start < left.size(); ++start) sums[0] += double{left[start]} * right[start];
  return std::accumulate(sums.begin(), sums.end(), 0.0);
}

double cosine(std::span<const float> left, std::span<const float> right) {
  return dot(left, right) / std::sqrt(dot(left, left) * dot(right, right));
}

void normalize(std::span<float> row) {
  const double length = std::sqrt(dot(row, row));
  // Writing would copy a mapped page.
  if (length == 0 || std::abs(length - 1) < 1e-7) return;
  const double scale = 1 / length;
  for (float& value : row) value = static_cast<float>(value * scale);
}

void normalize_rows(Matrix& matrix, unsigned threads, size_t rows) {
  parallel_ranges(std::min(rows, matrix.rows()), 2048, threads, [&](size_t begin, size_t end) {
    for (size_t row = begin; row < end; ++row) normalize(matrix.row(row));
  });
}

void center_rows(Matrix& matrix, unsigned threads, size_t rows) {
  rows = std::min(rows, matrix.rows());
  normalize_rows(matrix, threads, rows);
  std::vector<double> sum(matrix.dim());
  double count = 0;
  for (size_t row = 0; row < std::min<size_t>(rows, kCentringWords); ++row) {
    std::ranges::transform(sum, matrix.row(row), sum.begin(), std::plus());
    count += has_vector(matrix.row(row)) ? 1 : 0;
  }
  parallel_ranges(rows, 2048, threads, [&](size_t begin, size_t end) {
    for (size_t row = begin; row < end; ++row) {
      if (!has_vector(matrix.row(row))) continue;
      std::ranges::transform(matrix.row(row), sum, matrix.row(row).begin(), [&](float value, double total) {
        return static_cast<float>(value - total / std::max(count, 1.0));
      });
      normalize(matrix.row(row));
    }
  });
}

bool has_vector(std::span<const float> row) {
  return std::ranges::any_of(row, [](float value) { return value != 0; });
}

void keep_rows(Vectors& vectors, const std::function<bool(uint32_t row)>& is_kept) {
  Vocabulary kept;
  std::vector<uint32_t> sources;
  for (uint32_t from = 0; from < vectors.words.size(); ++from) {
    if (!is_kept(from)) continue;
    sources.push_back(from);
    if (kept.size() != from) std::ranges::copy(vectors.matrix.row(from), vectors.matrix.row(kept.size()).begin());
    if (kept.size() != from && vectors.context.rows() > 0)
      std::ranges::copy(vectors.context.row(from), vectors.context.row(kept.size()).begin());
    kept.add(vectors.words.word(from), vectors.words.count(from));
  }
  if (kept.size() == vectors.words.size()) return;
  vectors.tree = {};
  vectors.resamples = take_rows(vectors.resamples, sources);
  for (Matrix* rows : {&vectors.matrix, &vectors.context})
    rows->keep_first(std::min<size_t>(rows->rows(), kept.size()));
  vectors.words = std::move(kept);
}

Matrix take_rows(const Matrix& matrix, std::span<const uint32_t> rows) {
  Matrix taken(rows.size(), matrix.dim());
  for (size_t i = 0; i < rows.size(); ++i) std::ranges::copy(matrix.row(rows[i]), taken.row(i).begin());
  return taken;
}

Vectors take_rows(const Vocabulary& words, const Matrix& matrix, std::span<const uint32_t> rows) {
  Vectors taken{{}, take_rows(matrix, rows)};
  for (const uint32_t row : rows) taken.words.add(words.word(row), words.count(row));
  return taken;
}

}  // namespace shardvec
