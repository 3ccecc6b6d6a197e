// How text becomes words.
#pragma once

#include "settings/options.hpp"

namespace shardvec {

enum class TokenizerKind { words, whitespace };
enum class Treatment { keep, drop, mask };

struct TokenizerSettings {
  SHARDVEC_SECTION("Packing text");
  SHARDVEC_SETTING(TokenizerKind, kind, TokenizerKind::words,
                   "`words` finds words and sentences; `whitespace` keeps tokens as they are, a sentence a line",
                   named("tokenizer").one_of({"words", "whitespace"}));
  // The rest are for `words` only.
  SHARDVEC_SETTING(bool, keep_case, false, "Do not turn words to lower case");
  SHARDVEC_SETTING(Treatment, numbers, Treatment::keep, "What becomes of numbers; `mask` writes <num>",
                   one_of({"keep", "drop", "mask"}));
  SHARDVEC_SETTING(Treatment, urls, Treatment::keep, "What becomes of URLs; `mask` writes <url>",
                   one_of({"keep", "drop", "mask"}));
  SHARDVEC_SETTING(std::string, language, "", "Follow this language's abbreviations, ordinals and letter case",
                   takes("CODE").default_is("built-in rules, mostly for English"));
  SHARDVEC_SETTING(std::string, abbreviations_file, "", "More abbreviations that end no sentence, one a line",
                   named("abbreviations"));
  // The version of the rules. An older one only spells lists and queries as a stored pack was spelt.
  uint32_t rules = 3;
  // Packing adds the file's entries to these.
  std::vector<std::string> abbreviations = {};

  // Of a pack with that recipe. What is not understood is taken to be `whitespace`, which changes no word.
  static TokenizerSettings of_recipe(std::string_view recipe);
  bool operator==(const TokenizerSettings&) const = default;
};

}  // namespace shardvec
