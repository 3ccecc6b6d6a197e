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

bool Model::is_finite(unsigned threads) const {
  std::atomic<bool> finite = true;
  for (const Table& table : tables) {
    parallel_ranges(table.rows(), kRowsPerJob, threads, [&](size_t begin, size_t end) {
      unsigned bad = 0;
      for (const float value : std::span(table.row(begin), table.row(end))) bad |= std::isfinite(value) ? 0U : 1U;
      if (bad != 0) finite = false;
    });
  }
  return finite;
}

void Model::set_vector(uint32_t word, std::span<const float> values) const {
  const Table& inputs = tables[kInputSide];
  if (composition.is_plain()) {
    std::ranges::copy(values, inputs.row(word));
    return;
  }
  const Composition::Part own = composition.parts(word).front();
  const std::span<float> row(inputs.row(own.row), dim());
  std::ranges::transform(values, row.begin(), [&](float value) { return value / own.weight; });
  for (const auto [other, weight] : composition.parts(word).subspan(1))
    add_scaled(row, inputs.row(other), -weight / own.weight);
}

void Model::add_context(unsigned threads) const {
  const size_t rows_per_word = tables[kOutputSide].rows() / composition.words();
  parallel_ranges(composition.words(), kRowsPerJob, threads, [&](size_t begin, size_t end) {
    for (size_t word = begin; word < end; ++word) {
      const auto own = composition.is_plain() ? Composition::Part{static_cast<uint32_t>(word), 1}
                                              : composition.parts(static_cast<uint32_t>(word)).front();
      add_scaled({tables[kInputSide].row(own.row), dim()}, tables[kOutputSide].row(word * rows_per_word),
                 1 / own.weight);
    }
  });
}

Matrix Model::copy_tree() const {
  const size_t rows_per_word = tables[kOutputSide].rows() / composition.words();
  Matrix tree(composition.words(), dim());
  for (size_t node = 0; node < tree.rows(); ++node)
    std::copy_n(tables[kOutputSide].row((node + 1) * rows_per_word - 1), dim(), tree.row(node).data());
  return tree;
}

Matrix Model::take_context() {
  const size_t rows_per_word = tables[kOutputSide].rows() / composition.words();
  return std::exchange(tables[kOutputSide], {}).into_matrix(rows_per_word);
}

Matrix Model::take_vectors(std::span<const uint32_t> more_rows) {
  Table inputs = std::move(tables[kInputSide]);
  tables = {};
  if (composition.is_plain()) return std::move(inputs).into_matrix();
  Matrix vectors(composition.words() + more_rows.size(), inputs.dim());
  for (uint32_t word = 0; word < composition.words(); ++word) {
    for (const auto [row, weight] : composition.parts(word)) add_scaled(vectors.row(word), inputs.row(row), weight);
  }
  for (size_t index = 0; index < more_rows.size(); ++index) {
    std::copy_n(inputs.row(more_rows[index]), inputs.dim(), vectors.row(composition.words() + index).data());
    if (index % kRowsPerJob == 0) inputs.buffer().discard_front(more_rows[index] * inputs.row_bytes());
  }
  return vectors;
}

uint64_t model_bytes(const ModelSettings& settings, const Composition& composition) {
  return (composition.rows() + uint64_t{composition.words()} * settings.outputs_per_word() + settings.position_rows()) *
         Table::row_bytes_for(settings.dim);
}

Model starting_model(const ModelSettings& settings, Composition composition, const Topology& topology,
                     unsigned threads) {
  Model model{{Table(composition.rows(), settings.dim),
               Table(size_t{composition.words()} * settings.outputs_per_word(), settings.dim),
               Table(settings.position_rows(), settings.dim)},
              std::move(composition)};
  for (const Table& table : model.tables) place_pages(table.buffer(), topology);
  const float scale = 0x1p-31F * static_cast<float>(settings.start_range) / static_cast<float>(settings.dim);
  parallel_ranges(model[kInputSide].rows(), kRowsPerJob, threads, [&](size_t begin, size_t end) {
    std::vector<float> values(round_up(settings.dim, 2));
    for (size_t row = begin; row < end; ++row) {
      Random random(settings.seed, Purpose::start, row);
      for (size_t at = 0; at < values.size(); at += 2) {
        const uint64_t bits = random.next();
        values[at] = static_cast<float>(static_cast<int32_t>(bits)) * scale;
        values[at + 1] = static_cast<float>(static_cast<int32_t>(bits >> 32)) * scale;
      }
      std::copy_n(values.data(), settings.dim, model[kInputSide].row(row));
    }
  });
  for (size_t row = 0; row < settings.position_rows(); ++row)
    std::fill_n(model[kPositionSide].row(row), settings.dim, 1.0F);
  // They are zero already, but a page that is read before it is written faults twice, and may lose its huge page.
  const Table& outputs = model[kOutputSide];
  parallel_ranges(outputs.rows(), kRowsPerJob, threads,
                  [&](size_t begin, size_t end) { std::fill(outputs.row(begin), outputs.row(end), 0.0F); });
  return model;
}

}  // namespace shardvec
