#include "corpus_tools/normalize.hpp"

#include <algorithm>

#include "corpus_tools/recipe.hpp"
#include "corpus_tools/tokens/tokenizer.hpp"

namespace shardvec {
namespace {

std::string spell(std::string_view word, const TokenizerSettings& settings) {
  std::string phrase;
  for (const std::string& token : split_into_words(word, settings)) {
    if (!phrase.empty()) phrase += '_';
    phrase += token;
  }
  return phrase.empty() ? std::string(word) : phrase;
}

}  // namespace

std::string normalize_word(std::string_view word, std::string_view recipe) {
  return spell(word, Recipe::parse(recipe).tokenizer);
}

std::vector<std::string> spellings_to_try(std::string_view word) {
  std::vector<std::string> spellings = {std::string(word)};
  for (const bool keep_case : {true, false}) {
    std::string spelling = spell(word, {.keep_case = keep_case});
    if (std::ranges::find(spellings, spelling) == spellings.end()) spellings.push_back(std::move(spelling));
  }
  return spellings;
}

}  // namespace shardvec
