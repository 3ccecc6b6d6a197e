// Words and their vectors.
#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <span>

#include "shardvec/options.hpp"

namespace shardvec {
struct Subwords;
}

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

// A model's character n-grams, cut and hashed as fastText does. Cheap to copy.
class Ngrams {
 public:
  struct Parts {
    std::uint32_t minn;
    std::uint32_t maxn;
    // For each bucket; UINT32_MAX for an empty one.
    std::span<const std::uint32_t> row_of_bucket;
    MatrixView rows;
  };

  // Copies them.
  explicit Ngrams(const Parts& parts);
  Parts parts() const;
  // The mean of the word's n-grams. Empty if none of them was trained.
  std::vector<float> compose(std::string_view word) const;

 private:
  friend class WordVectors;
  explicit Ngrams(std::shared_ptr<Subwords> subwords) : subwords_(std::move(subwords)) {}

  std::shared_ptr<Subwords> subwords_;
};

class WordVectors;

// What a model has beside its words and their rows. All may be left empty.
struct ModelExtras {
  std::span<const std::uint64_t> counts = {};
  MatrixView context = {};
  std::optional<Ngrams> ngrams = {};
  std::string report = {};
  MatrixView tree = {};
  MatrixView positions = {};
  std::string attachment = {};
  // Its resamples are kept, if the words and rows are still its own.
  const WordVectors* resampled = nullptr;
};

// Cheap to copy, and safe to query from many threads. Words are looked up exactly as given. Views stay valid while any
// copy of the object lives.
class WordVectors {
 public:
  // Any format that shardvec writes, or fastText's .vec or .bin, compressed or not, or a checkpoint.
  // A word whose row is zeros or NaN is left out, unless `keep_zeros` is set.
  static WordVectors load(const std::filesystem::path& path);
  static WordVectors read(const std::filesystem::path& path, const Monitor& monitor,
                          std::uint32_t most_words = UINT32_MAX, bool keep_zeros = false);
  // Copies both. The words must differ, and have a row each.
  static WordVectors from_rows(std::span<const std::string> words, MatrixView rows, const ModelExtras& extras = {});
  // In the format that the ending names.
  void save(const std::filesystem::path& path) const;
  // In one of `convert`'s formats, by name, or by the ending if that is empty.
  void save_as(const std::filesystem::path& path, std::string_view format, const Monitor& monitor = {}) const;

  std::size_t size() const;
  std::size_t dim() const;
  // Most frequent first.
  std::string_view word(std::size_t row) const;
  bool contains(std::string_view word) const;
  // By row. Zeros if they are unknown.
  std::span<const std::uint64_t> counts() const;
  MatrixView matrix() const;
  // Has rows after training with `keep_context`, or if the file had them.
  MatrixView context() const;
  // Likewise with `keep_tree` and hierarchical softmax: a row for each node, and a spare one.
  MatrixView tree() const;
  // Of CBOW with position weights, likewise.
  MatrixView positions() const;
  // The record of how these vectors were made, as JSON; empty if nothing is known.
  const std::string& report() const;
  // Any bytes of the caller's, which a model file keeps.
  const std::string& attachment() const;

  // How many models of random halves it has, and one of them, from 0: aligned, at length 1, and without the words
  // that its half lacks.
  std::size_t resamples() const;
  WordVectors resample(std::size_t index) const;
  // Of a model with subwords.
  std::optional<Ngrams> ngrams() const;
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

// What the commands try in turn, for a word as people type it: "New York", then "New_York" and "new_york".
std::vector<std::string> spellings_of(std::string_view word);
// For each query, the numbers and cosines of the nearest of the caller's own rows. One of zeros or NaN is never found.
std::vector<std::vector<std::pair<std::uint32_t, float>>> nearest_rows(MatrixView rows, MatrixView queries,
                                                                       std::size_t count, const Monitor& monitor = {});

}  // namespace shardvec::api
