// What a pack holds: its text, its words, and how it covers a list of words.
#pragma once

#include <optional>

#include "core/hooks.hpp"
#include "core/json_fwd.hpp"
#include "corpus/pack.hpp"

namespace shardvec {

using WriteText = std::function<void(std::string_view)>;

// One sentence a line, with single spaces. `write` gets it a block at a time.
void unpack(const Pack& pack, bool mark_documents, const WriteText& write, size_t most_blocks = SIZE_MAX);

// `word count` lines or JSON, most frequent first. `write` gets a word at a time, since there may be tens of millions.
void list_vocabulary(const Pack& pack, uint64_t min_count, std::optional<uint64_t> limit, bool as_json,
                     const WriteText& write);

struct ListCoverage {
  // As for training, so that "rare" means "would get no vector".
  static constexpr uint64_t kRareBelow = 5;

  struct Entry {
    std::string word;   // as listed
    std::string token;  // as the pack spells it
    uint64_t count = 0;
    uint64_t rank = 0;  // from 1; 0 if it is missing
  };

  std::vector<Entry> entries;
  uint64_t rare_below = kRareBelow;

  // "ok", "rare" or "missing".
  std::string_view status(const Entry& entry) const;
  std::vector<std::string> words_that_are(std::string_view wanted) const;
  Json json() const;
  std::string summary() const;
};

// `list` is their name in messages.
ListCoverage check_word_list(const Pack& pack, std::span<const std::string> words, std::string_view list,
                             uint64_t rare_below, const Hooks& hooks);

// How often they occur word by word, for the entries that have several words and are missing as tokens. Says how to
// give vectors to those that do.
Json count_missing_phrases(const Pack& pack, const ListCoverage& coverage, unsigned threads, const Hooks& hooks);

}  // namespace shardvec
