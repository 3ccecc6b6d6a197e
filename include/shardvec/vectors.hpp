// Words and their vectors.
#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <span>

#include "shardvec/options.hpp"

namespace shardvec::api {

// Borrowed rows of floats.
struct MatrixView {
  const float* data = nullptr;
  std::size_t rows = 0;
  std::size_t dim = 0;
  std::size_t stride = 0;  // floats from one row to the next

  std::span<const float> row(std::size_t index) const { return {data + index * stride, dim}; }
};

struct Neighbour {
  std::string word;
  float cosine;
};

// Cheap to copy, and safe to query from many threads. Words are looked up exactly as given. Views stay valid while any
// copy of the object lives.
class WordVectors {
 public:
  // Any format that shardvec writes, or fastText's .vec or .bin, compressed or not, or a checkpoint.
  static WordVectors load(const std::filesystem::path& path);
  static WordVectors read(const std::filesystem::path& path, const Monitor& monitor);
  // Copies both. The words must differ, and have a row each.
  static WordVectors from_rows(std::span<const std::string> words, MatrixView rows);
  // In the format that the ending names.
  void save(const std::filesystem::path& path) const;
  // In one of `convert`'s formats, by name. Only "fasttext" keeps subwords.
  void save_as(const std::filesystem::path& path, std::string_view format) const;

  std::size_t size() const;
  std::size_t dim() const;
  // Most frequent first.
  std::string_view word(std::size_t row) const;
  bool contains(std::string_view word) const;
  // By row. Vector files hold none, and give zeros.
  std::span<const std::uint64_t> counts() const;
  MatrixView matrix() const;
  // Has rows only after training with `keep_context`.
  MatrixView context() const;
  // Of the training that made this object, as JSON; otherwise empty.
  const std::string& report() const;

  bool has_subwords() const;
  // A word's row, or else the mean of its n-grams; contains() tells which. Empty if it has neither.
  std::vector<float> vector_or_composed(std::string_view word) const;

  // These throw UnknownWord. With subwords, all but the first two compose what they lack.
  std::size_t row(std::string_view word) const;
  std::span<const float> vector(std::string_view word) const;
  double cosine(std::string_view left, std::string_view right) const;
  std::vector<Neighbour> similar(std::string_view word, std::size_t count = 10) const;
  // `a` is to `b` as `c` is to these.
  std::vector<Neighbour> analogy(std::string_view a, std::string_view b, std::string_view c,
                                 std::size_t count = 10) const;

  // The same for many queries at once, which is much faster than one by one.
  std::vector<std::vector<Neighbour>> similar_to_each(std::span<const std::string> words, std::size_t count = 10) const;
  std::vector<std::vector<Neighbour>> analogies(std::span<const std::array<std::string, 3>> questions,
                                                std::size_t count = 10) const;
  // By cosine to each of the caller's own vectors.
  std::vector<std::vector<Neighbour>> nearest(MatrixView queries, std::size_t count = 10) const;

 private:
  struct State;
  friend struct Internals;
  explicit WordVectors(std::shared_ptr<const State> state);

  std::shared_ptr<const State> state_;
};

}  // namespace shardvec::api
