// Splits an item, as people type it, into the words of a vocabulary.
#pragma once

#include "core/vocabulary.hpp"

namespace shardvec {

// Each word is in the spelling that `known` has, or else in the tokenizer's. Punctuation is dropped, but not a symbol
// that tells one word from another, as in "C#". The recipe is a pack's, or empty.
std::vector<std::string> words_of_item(std::string_view item, const WordIndex& known, std::string_view recipe = {});
// From the left, the longest run of words that the vocabulary has as a phrase becomes one.
std::vector<std::string> with_phrases_joined(std::span<const std::string> words, const WordIndex& known);

}  // namespace shardvec
