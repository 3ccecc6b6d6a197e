// The tree of hierarchical softmax: frequent words get short paths.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace shardvec {

class HuffmanTree {
 public:
  // At least two counts, falling and positive.
  explicit HuffmanTree(std::span<const uint64_t> counts);

  // From the root down. Nodes are numbered from the most visited, like words, so that the hot ones come first.
  std::span<const uint32_t> path(uint32_t word) const {
    return std::span(nodes_).subspan(path_starts_[word], path_starts_[word + 1] - path_starts_[word]);
  }
  // Bit k is the turn taken at path(word)[k].
  uint64_t turns(uint32_t word) const { return turns_[word]; }
  size_t depth() const { return depth_; }

 private:
  std::vector<uint32_t> nodes_;
  std::vector<size_t> path_starts_;
  std::vector<uint64_t> turns_;
  size_t depth_ = 0;
};

}  // namespace shardvec
