// The weights, and how words are made of them. Workers share them without locks (see train/intended_race.hpp).
#pragma once

#include <algorithm>
#include <array>

#include "core/matrix.hpp"
#include "machine/topology.hpp"
#include "model/composition.hpp"
#include "model/settings.hpp"

namespace shardvec {

// For rows that are about to be swept whole: into the L2 cache, which can wait for more lines at once. GCC may drop a
// call to it that is not inlined, as having no effect.
[[gnu::always_inline]] inline void prefetch_rows(size_t stride, const auto*... rows) {
  for (size_t at = 0; at < stride; at += kCacheLine / sizeof(float)) (__builtin_prefetch(rows + at, 0, 2), ...);
}

// Laid out as a Matrix, but its shape alone is constant: workers write to the rows of a const Table.
class Table {
 public:
  Table() = default;
  Table(size_t rows, size_t dim) : rows_(rows), dim_(dim), buffer_(rows * row_bytes()) {}

  static size_t row_bytes_for(size_t dim) { return Matrix::stride_for(dim) * sizeof(float); }

  size_t rows() const { return rows_; }
  size_t dim() const { return dim_; }
  size_t stride() const { return Matrix::stride_for(dim_); }
  size_t row_bytes() const { return row_bytes_for(dim_); }
  const PageBuffer& buffer() const { return buffer_; }
  float* row(size_t index) const { return reinterpret_cast<float*>(buffer_.data()) + index * stride(); }

  // Every `step`th row. Gives up its memory as it goes, so the two never coexist whole.
  Matrix into_matrix(size_t step = 1) &&;

 private:
  size_t rows_ = 0;
  size_t dim_ = 0;
  PageBuffer buffer_;
};

// The model's tables. Trainers, the exchange and checkpoints go through this list, and checkpoints store the names.
// The last has a row for each offset from -window to window but 0, or no rows.
enum Side : size_t { kInputSide, kOutputSide, kPositionSide };
inline constexpr std::array kSides = {kInputSide, kOutputSide, kPositionSide};
template <class T>
using BySide = std::array<T, kSides.size()>;
inline constexpr BySide<std::string_view> kSideNames = {"input", "output", "position"};

template <class Make>
auto by_side(Make make) {
  return BySide<decltype(make(kInputSide))>{make(kInputSide), make(kOutputSide), make(kPositionSide)};
}

struct Model {
  BySide<Table> tables;
  Composition composition;

  const Table& operator[](Side side) const { return tables[side]; }
  size_t dim() const { return tables[kInputSide].dim(); }
  size_t most_rows() const {
    return std::ranges::max(by_side([&](Side side) { return tables[side].rows(); }));
  }
  bool is_finite(unsigned threads) const;

  // Changes the word's own row so that its input is this.
  void set_vector(uint32_t word, std::span<const float> values) const;
  // Adds each word's context vector to its input row, after which the model cannot be trained.
  void add_context(unsigned threads) const;
  // With hierarchical softmax, a row for each node of the tree, and a spare one.
  Matrix copy_tree() const;
  // A row for each word. Both give up tables to make room: the first the output table, and the second all.
  Matrix take_context();
  // After the words come these rows of the input table, which must rise.
  Matrix take_vectors(std::span<const uint32_t> more_rows = {});
};

uint64_t model_bytes(const ModelSettings& settings, const Composition& composition);

// Inputs uniform in +-start_range/dim, outputs zero and position weights one. The values depend on the seed and not on
// the threads.
Model starting_model(const ModelSettings& settings, Composition composition, const Topology& topology,
                     unsigned threads);

}  // namespace shardvec
