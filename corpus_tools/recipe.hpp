// How a pack's text became its tokens. It leaves out where the text came from, so that the same text gives the same
// pack.
#pragma once

#include <string_view>

#include "corpus_tools/pack_settings.hpp"

namespace shardvec {

struct Recipe {
  TokenizerSettings tokenizer;
  uint64_t min_count = 1;
  bool dedup = false;
  std::vector<std::string> phrases = {};  // each round of joining, in words

  // What is missing or not understood is taken to be the `whitespace` tokenizer, which changes no word.
  static Recipe parse(std::string_view json);
  std::string json() const;
};

}  // namespace shardvec
