#include "vectors/item_words.hpp"

#include "corpus_tools/normalize.hpp"
#include "corpus_tools/strings.hpp"
#include "corpus_tools/tokens/tokenizer.hpp"

namespace shardvec {
namespace {

std::optional<std::string> known_spelling(const std::string& piece, const WordIndex& known, std::string_view recipe) {
  if (known.find(piece)) return piece;
  std::vector<std::string> spellings = spellings_to_try(piece);
  if (!recipe.empty()) spellings.insert(spellings.begin(), normalize_word(piece, recipe));
  const auto found =
      std::ranges::find_if(spellings, [&](const std::string& word) { return known.find(word).has_value(); });
  return found == spellings.end() ? std::nullopt : std::optional(*found);
}

// The words of a piece that the vocabulary does not have whole.
std::vector<std::string> parts_of_piece(std::string piece) {
  const bool has_letter = !split_into_words(piece, {}).empty();
  if (has_letter && piece.find_first_of("#+") != kNowhere) return {piece};
  std::ranges::replace(piece, '_', ' ');
  return split_into_words(piece, {.keep_case = true});
}

}  // namespace

std::vector<std::string> words_of_item(std::string_view item, const WordIndex& known, std::string_view recipe) {
  std::vector<std::string> words;
  for (const std::string& piece : split_into_words(item, {.kind = TokenizerKind::whitespace})) {
    if (std::optional<std::string> whole = known_spelling(piece, known, recipe)) {
      words.push_back(std::move(*whole));
      continue;
    }
    for (const std::string& part : parts_of_piece(piece)) {
      const std::optional<std::string> spelling = known_spelling(part, known, recipe);
      // An unknown word may still be part of a joined phrase, so it is spelt as the phrase would be.
      words.push_back(spelling         ? *spelling
                      : recipe.empty() ? spellings_to_try(part).back()
                                       : normalize_word(part, recipe));
    }
  }
  return words;
}

}  // namespace shardvec
