#include "shardvec/train/model.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

#include "shardvec/core/parallel.hpp"
#include "shardvec/train/samplers.hpp"

namespace shardvec {
namespace {

constexpr size_t kRowsPerJob = 4096;

}  // namespace

Table::Table(size_t rows, size_t dim, Precision precision)
    : rows_(rows),
      dim_(dim),
      precision_(precision),
      row_bytes_(row_bytes_for(dim, precision)),
      buffer_(rows * row_bytes_) {}

size_t Table::row_bytes_for(size_t dim, Precision precision) {
  return round_up(dim * (precision == Precision::fp32 ? sizeof(float) : sizeof(uint16_t)), kCacheLine);
}

void Table::get(size_t index, std::span<float> values) const {
  if (precision_ == Precision::fp32) {
    std::memcpy(values.data(), row(index), values.size_bytes());
    return;
  }
  const auto* halves = reinterpret_cast<const uint16_t*>(row(index));
  for (size_t at = 0; at < values.size(); ++at) values[at] = std::bit_cast<float>(uint32_t{halves[at]} << 16);
}

void Table::set(size_t index, std::span<const float> values, Random& random) const {
  if (precision_ == Precision::fp32) {
    std::memcpy(row(index), values.data(), values.size_bytes());
    return;
  }
  auto* halves = reinterpret_cast<uint16_t*>(row(index));
  // A Weyl sequence from a random start is uniform at every step, and vectorises.
  auto noise = static_cast<uint32_t>(random.next());
  for (size_t at = 0; at < values.size(); ++at, noise += 0x9e3779b9) {
    halves[at] = static_cast<uint16_t>((std::bit_cast<uint32_t>(values[at]) + (noise >> 16)) >> 16);
  }
}

Matrix Table::into_matrix(size_t step) && {
  if (precision_ == Precision::fp32 && step == 1) return {rows_, dim_, std::move(buffer_)};
  Matrix matrix(rows_ / step, dim_);
  for (size_t index = 0; index < matrix.rows(); ++index) {
    get(index * step, matrix.row(index));
    if (index % kRowsPerJob == 0) buffer_.discard_front(index * step * row_bytes_);
  }
  buffer_ = {};
  return matrix;
}

uint64_t model_bytes(const ModelSettings& settings, uint64_t words) {
  return words * (1 + settings.outputs_per_word()) * Table::row_bytes_for(settings.dim, settings.precision);
}

Model starting_model(const ModelSettings& settings, uint32_t words, const Topology& topology, unsigned threads) {
  Model model = {Table(words, settings.dim, settings.precision),
                 Table(size_t{words} * settings.outputs_per_word(), settings.dim, settings.precision)};
  for (const Table& table : model) interleave(table.buffer(), topology);
  const float scale = 0x1p-32F / static_cast<float>(settings.dim);
  parallel_ranges(words, kRowsPerJob, threads, [&](size_t begin, size_t end) {
    std::vector<float> values(round_up(settings.dim, 2));
    for (size_t word = begin; word < end; ++word) {
      Random random(settings.seed, Purpose::start, word);
      for (size_t at = 0; at < values.size(); at += 2) {
        const uint64_t bits = random.next();
        values[at] = static_cast<float>(static_cast<int32_t>(bits)) * scale;
        values[at + 1] = static_cast<float>(static_cast<int32_t>(bits >> 32)) * scale;
      }
      model[kInputSide].set(word, std::span(values).first(settings.dim), random);
    }
    // They are zero already, but a page that is read before it is written faults twice, and may lose its huge page.
    const Table& outputs = model[kOutputSide];
    std::fill(outputs.row(begin * settings.outputs_per_word()), outputs.row(end * settings.outputs_per_word()),
              std::byte{0});
  });
  return model;
}

bool is_finite(const Table& table, unsigned threads) {
  std::atomic<bool> finite = true;
  parallel_ranges(table.rows(), kRowsPerJob, threads, [&](size_t begin, size_t end) {
    std::vector<float> values(table.dim());
    unsigned bad = 0;
    for (size_t row = begin; row < end; ++row) {
      table.get(row, values);
      for (const float value : values) bad |= std::isfinite(value) ? 0U : 1U;
    }
    if (bad != 0) finite = false;
  });
  return finite;
}

}  // namespace shardvec
