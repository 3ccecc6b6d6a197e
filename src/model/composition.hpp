// Which rows of the input table make up each word's input. It never changes during a run.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "core/bytes.hpp"

namespace shardvec {

class Composition {
 public:
  struct Part {
    uint32_t row;
    float weight;
    bool operator==(const Part&) const = default;
  };

  // Each word is the row of its own number, which takes no memory and no work.
  Composition(uint32_t words = 0) : words_(words), rows_(words) {}

  // For an empty one only, or one made by this call: the next word is the weighted sum of these rows.
  void add_word(std::span<const Part> parts);

  bool is_plain() const { return parts_.empty(); }
  uint32_t words() const { return words_; }
  uint32_t rows() const { return rows_; }
  size_t most_parts() const { return most_parts_; }
  uint64_t bytes() const { return parts_.size() * sizeof(Part) + starts_.size() * sizeof(size_t); }
  // Unless it is plain. The first is the word's own.
  std::span<const Part> parts(uint32_t word) const {
    return std::span(parts_).subspan(starts_[word], starts_[word + 1] - starts_[word]);
  }

  // A plain one is no bytes.
  std::string encode() const;
  static Composition decode(ByteReader reader, uint32_t words);

  bool operator==(const Composition&) const = default;

 private:
  uint32_t words_;
  uint32_t rows_;
  size_t most_parts_ = 1;
  std::vector<size_t> starts_ = {0};
  std::vector<Part> parts_;
};

}  // namespace shardvec
