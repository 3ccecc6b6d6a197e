#include "vectors/item_words.hpp"

#include <fmt/ranges.h>

#include "core/error.hpp"
#include "text/spelling/normalize.hpp"
#include "text/spelling/word_splitter.hpp"
#include "text/strings.hpp"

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
std::vector<std::string> parts_of_piece(std::string piece, bool is_alone, std::string_view recipe) {
  const bool has_letter = !split_into_words(piece, {}).empty();
  if (has_letter && is_alone && piece.ends_with('*') && piece.find('*') + 1 == piece.size())
    fail("'{}' is a stem with a wildcard, which has no vector; list the words that it stands for", excerpt(piece));
  if (has_letter && piece.find_first_of(piece[0] == '*' ? "#+" : "#+*") != kNowhere) return {piece};
  std::ranges::replace(piece, '_', ' ');
  return split_into_words(piece, {.keep_case = true, .language = TokenizerSettings::of_recipe(recipe).language});
}

}  // namespace

std::vector<std::string> words_of_item(std::string_view item, const WordIndex& known, std::string_view recipe) {
  std::vector<std::string> words;
  for (const std::string& piece : split_into_words(item, {.kind = TokenizerKind::whitespace})) {
    if (std::optional<std::string> whole = known_spelling(piece, known, recipe)) {
      words.push_back(std::move(*whole));
      continue;
    }
    for (const std::string& part : parts_of_piece(piece, piece == item, recipe)) {
      const std::optional<std::string> spelling = known_spelling(part, known, recipe);
      // An unknown word may still be part of a joined phrase, so it is spelt as the phrase would be.
      words.push_back(spelling         ? *spelling
                      : recipe.empty() ? spellings_to_try(part).back()
                                       : normalize_word(part, recipe));
    }
  }
  return words;
}

std::vector<std::string> with_phrases_joined(std::span<const std::string> words, const WordIndex& known) {
  constexpr size_t kLongest = 16;
  std::vector<std::string> joined;
  for (size_t size = 1; !words.empty(); words = words.subspan(size)) {
    const auto phrase = [&] { return fmt::format("{}", fmt::join(words.first(size), "_")); };
    for (size = std::min(words.size(), kLongest); size > 1 && !known.find(phrase());) --size;
    joined.push_back(phrase());
  }
  return joined;
}

}  // namespace shardvec
