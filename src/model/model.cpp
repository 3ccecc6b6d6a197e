#include "model/model.hpp"

#include <algorithm>
#include <cmath>

#include "core/parallel.hpp"
#include "core/random.hpp"

namespace shardvec {
namespace {

constexpr size_t kRowsPerJob = 4096;

}  // namespace

Matrix Table::into_matrix(size_t step) && {
  if (step == 1) return {rows_, dim_, std::move(buffer_)};
  Matrix matrix(rows_ / step, dim_);
  for (size_t index = 0; index < matrix.rows(); ++index) {
    std::copy_n(row(index * step), dim_, matrix.row(index).data());
    if (index % kRowsPerJob == 0) buffer_.discard_front(index * step * row_bytes());
  }
  buffer_ = {};
  return matrix;
}

uint64_t model_bytes(const ModelSettings& settings, uint64_t words) {
  return words * (1 + settings.outputs_per_word()) * Table::row_bytes_for(settings.dim);
}

Model starting_model(const ModelSettings& settings, uint32_t words, const Topology& topology, unsigned threads) {
  Model model = {Table(words, settings.dim), Table(size_t{words} * settings.outputs_per_word(), settings.dim)};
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
      std::copy_n(values.data(), settings.dim, model[kInputSide].row(word));
    }
    // They are zero already, but a page that is read before it is written faults twice, and may lose its huge page.
    const Table& outputs = model[kOutputSide];
    std::fill(outputs.row(begin * settings.outputs_per_word()), outputs.row(end * settings.outputs_per_word()), 0.0F);
  });
  return model;
}

bool is_finite(const Table& table, unsigned threads) {
  std::atomic<bool> finite = true;
  parallel_ranges(table.rows(), kRowsPerJob, threads, [&](size_t begin, size_t end) {
    unsigned bad = 0;
    for (const float value : std::span(table.row(begin), table.row(end))) bad |= std::isfinite(value) ? 0U : 1U;
    if (bad != 0) finite = false;
  });
  return finite;
}

}  // namespace shardvec
