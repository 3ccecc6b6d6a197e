// Finds items among a pack's symbols, whether their words are apart or joined as phrases.
#pragma once

#include "corpus/symbols.hpp"
#include "corpus_tools/rewrite/pair_table.hpp"
#include "text/strings.hpp"

namespace shardvec {

// A trie. It borrows the words, and once it is filled threads share it.
class ItemForms {
 public:
  explicit ItemForms(const Vocabulary& words) : index_(words), roots_(kFirstWord + words.size()) {}

  const WordIndex& index() const { return index_; }

  void add(std::span<const std::string> words, uint32_t target, uint32_t node = 0) {
    if (words.empty()) nodes_[node].target = target;
    std::string joined;
    const size_t longest = words.size() > kMostJoinedWords ? 1 : words.size();
    for (size_t size = 1; size <= longest; ++size) {
      joined += (size > 1 ? "_" : "") + words[size - 1];
      if (const auto id = index_.find(joined)) add(words.subspan(size), target, child(node, kFirstWord + *id));
    }
  }

  // Calls found(target, end) for each form that begins at `at`.
  template <class Found>
  void match(const Symbol* at, const Symbol* end, Found&& found) const {
    for (uint32_t node = roots_[*at++]; node != 0; node = static_cast<uint32_t>(children_.find(pair_of(node, *at++)))) {
      if (nodes_[node].target != kNoTarget) found(nodes_[node].target, at);
      if (!nodes_[node].has_children || at == end) return;
    }
  }

 private:
  // Longer items are sought only word by word, since the ways of joining them multiply.
  static constexpr size_t kMostJoinedWords = 10;
  static constexpr uint32_t kNoTarget = UINT32_MAX;

  struct Node {
    uint32_t target = kNoTarget;
    bool has_children = false;
  };

  uint32_t child(uint32_t node, Symbol word) {
    nodes_[node].has_children = true;
    const uint64_t known = node == 0 ? roots_[word] : children_.find(pair_of(node, word));
    if (known != 0) return static_cast<uint32_t>(known);
    const auto added = static_cast<uint32_t>(nodes_.size());
    nodes_.emplace_back();
    if (node == 0) return roots_[word] = added;
    children_[pair_of(node, word)] = added;
    return added;
  }

  WordIndex index_;
  std::vector<uint32_t> roots_;
  PairTable children_;
  std::vector<Node> nodes_ = {Node()};
};

// So that "new york" and "new_york" are one item.
inline std::vector<std::string> unjoined(std::span<const std::string> words) {
  std::vector<std::string> parts;
  for (const std::string& word : words) {
    for (std::string_view rest = word; !rest.empty();) parts.emplace_back(take_until(rest, '_'));
    if (word.ends_with('_')) parts.emplace_back();
  }
  return parts;
}

}  // namespace shardvec
