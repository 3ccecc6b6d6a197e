// What the tokenizer asks of ICU. A byte that is not UTF-8 counts as a symbol.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "text/spelling/settings.hpp"

namespace shardvec {

inline constexpr std::string_view kSoftHyphen = "\u00ad";

enum class CharClass : uint8_t {
  other,
  letter,
  digit,
  mark,       // belongs to the character before it
  unspaced,   // a letter of a script that is written without spaces
  joiner,     // inside a word when it has a letter or digit on both sides
  full_stop,  // inside a word between two letters or two digits
  comma,      // inside a word between two digits
  terminal,   // ends a sentence wherever it stands
};

CharClass classify(char32_t code_point);
bool is_capital(char32_t code_point);
bool is_small_letter(char32_t code_point);
// Any kind of space or control character.
bool is_separator(char32_t code_point);
// Returns the character at `at`, and moves past it.
char32_t next_code_point(std::string_view text, size_t& at);

// NFC, with apostrophes and hyphens in their ASCII forms, and without invisible formatting characters. From version 2
// of the rules, letters also lose what only shapes them: ligatures, Arabic's forms and tatweel, width and style.
std::string standard_form(std::string_view text, uint32_t rules);
// NFC alone: a letter and its accent as one character.
std::string composed(std::string_view text);
// As Python's str.upper, which is how gensim compares the words of a benchmark.
std::string upper_case(std::string_view word);
std::string lower_case(std::string_view word, const TokenizerSettings& settings);
// In Turkish and Azerbaijani, even an ASCII "I" has another lower case.
inline bool has_dotless_i(const TokenizerSettings& settings) {
  return settings.language == "tr" || settings.language == "az";
}
// The standard form, in lower case unless case is kept.
std::string respell(std::string_view word, const TokenizerSettings& settings);

// Finds words in Chinese, Japanese, Thai, Lao, Khmer and Burmese by ICU's dictionaries.
std::vector<std::string_view> split_unspaced(std::string_view run);

}  // namespace shardvec
