// Spells a query or an entry of a word list as the corpus spells it. Any thread may call these.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/vocabulary.hpp"

namespace shardvec {

// By the case, Unicode forms and masks of a pack with that recipe. Several words are joined as a phrase ("New York" is
// new_york). No symbol is dropped, so that "C#" never stands for c, but for an abbreviation's last full stop ("U.S.").
std::string normalize_word(std::string_view word, std::string_view recipe);

// For vector files, which carry no recipe: as typed, then as above with case kept, then in lower case, each by every
// version of the tokenizer's rules. No spelling is listed twice.
std::vector<std::string> spellings_to_try(std::string_view word);

// What is left of the text in such a pack, joined as a phrase: c for "C#". For explaining a miss, not for looking up.
std::string tokenized_phrase(std::string_view text, std::string_view recipe);

// Splits an item, as people type it. Each word is in the spelling that `known` has, or else in the tokenizer's.
// Punctuation is dropped, but not a symbol that tells one word from another, as in "C#". The recipe may be empty.
std::vector<std::string> words_of_item(std::string_view item, const WordIndex& known, std::string_view recipe = {});
// From the left, the longest run of words that the vocabulary has as a phrase becomes one.
std::vector<std::string> with_phrases_joined(std::span<const std::string> words, const WordIndex& known);

}  // namespace shardvec
