// The tree of hierarchical softmax: frequent words get short paths.
#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "core/error.hpp"

namespace shardvec {

class HuffmanTree {
 public:
  // At least two counts, falling and positive.
  explicit HuffmanTree(std::span<const uint64_t> counts) : path_starts_(1, 0), turns_(counts.size()) {
    // Nodes are made in rising weight, and numbered downwards. So both they and the words are queues read from the
    // back.
    const size_t words = counts.size();
    struct Link {
      uint32_t parent;
      uint32_t turn;
    };
    std::vector<Link> word_links(words);
    std::vector<Link> node_links(words - 1);
    std::vector<uint64_t> weights(words - 1);
    size_t words_left = words;
    size_t nodes_left = words - 1;
    for (size_t node = words - 1; node-- > 0;) {
      for (const uint32_t turn : {0U, 1U}) {
        const bool no_node_waits = nodes_left == node + 1;
        const bool take_word = words_left > 0 && (no_node_waits || counts[words_left - 1] <= weights[nodes_left - 1]);
        weights[node] += take_word ? counts[--words_left] : weights[--nodes_left];
        (take_word ? word_links[words_left] : node_links[nodes_left]) = {static_cast<uint32_t>(node), turn};
      }
    }
    for (size_t word = 0; word < words; ++word) {
      for (Link link = word_links[word];; link = node_links[link.parent]) {
        nodes_.push_back(link.parent);
        turns_[word] = turns_[word] << 1 | link.turn;
        if (link.parent == 0) break;
      }
      std::reverse(nodes_.begin() + static_cast<ptrdiff_t>(path_starts_.back()), nodes_.end());
      depth_ = std::max(depth_, nodes_.size() - path_starts_.back());
      path_starts_.push_back(nodes_.size());
    }
    if (depth_ > 64) fail("the counts are too skewed for ⟦hs⟧, as the tree is {} deep; raise ⟦min-count⟧", depth_);
  }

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
