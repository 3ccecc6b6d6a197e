// Where a pack's text came from, and how it became tokens. None of it is part of the corpus's checksum.
#pragma once

#include <span>
#include <string_view>

#include "corpus_tools/pack_text.hpp"

namespace shardvec {

// Small however many inputs there are. Adding those of the parts gives that of the whole.
struct Origin {
  static constexpr size_t kMostListed = 20;

  static Origin of(std::span<const std::string> inputs, const ReadSettings& settings, const PackAccount& account);
  void add(const Origin& later);

  std::vector<std::string> names = {};  // the first of the inputs, as they were given
  uint64_t inputs = 0;
  uint64_t files = 0;
  uint64_t text_bytes = 0;
  // The first distinct sets of reading settings, each a JSON object of those that differ from their defaults.
  std::vector<std::string> readings = {};
  uint64_t unrecorded_parts = 0;  // packs of shardvec 1.0 that were merged in
};

struct Recipe {
  TokenizerSettings tokenizer;     // without its abbreviations, which change no word's spelling
  std::string abbreviations = {};  // their number and checksum
  uint64_t min_count = 1;
  bool dedup = false;
  std::vector<std::string> phrases = {};  // each round of joining, in words
  Origin origin = {};

  static Recipe of(const TokenizerSettings& tokenizer, uint64_t min_count, Origin origin);
  // What is missing or not understood is taken to be the `whitespace` tokenizer, which changes no word.
  static Recipe parse(std::string_view json);
  std::string json() const;
};

}  // namespace shardvec
