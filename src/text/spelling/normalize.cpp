#include "text/spelling/normalize.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "core/error.hpp"
#include "core/json.hpp"
#include "text/spelling/word_splitter.hpp"
#include "text/strings.hpp"

namespace shardvec {
namespace {

std::string as_phrase(std::span<const std::string> words) { return fmt::format("{}", fmt::join(words, "_")); }

// As the tokenizer would, if that loses nothing but an abbreviation's full stop. Otherwise letter by letter.
std::string spell_piece(const std::string& piece, TokenizerSettings settings) {
  const Treatment numbers = std::exchange(settings.numbers, Treatment::keep);
  const Treatment urls = std::exchange(settings.urls, Treatment::keep);
  const std::vector<std::string> tokens = split_into_words(piece, settings);
  const std::string kept = fmt::format("{}", fmt::join(tokens, ""));
  std::string whole = respell(piece, settings);
  const bool is_abbreviated = tokens.size() == 1 && whole == kept + '.' && piece.ends_with('.') &&
                              Abbreviations({}).has(standard_form(piece.substr(0, piece.size() - 1), settings.rules));
  if (kept != whole && !is_abbreviated) return whole;
  if (numbers == Treatment::mask) settings.numbers = numbers;
  if (urls == Treatment::mask) settings.urls = urls;
  return as_phrase(split_into_words(piece, settings));
}

std::string spell(std::string_view word, const TokenizerSettings& settings) {
  std::vector<std::string> pieces = split_into_words(word, {.kind = TokenizerKind::whitespace});
  if (settings.kind == TokenizerKind::words) {
    for (std::string& piece : pieces) piece = spell_piece(piece, settings);
  }
  std::erase(pieces, "");
  return pieces.empty() ? std::string(word) : as_phrase(pieces);
}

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

TokenizerSettings TokenizerSettings::of_recipe(std::string_view recipe) {
  Json fields = parse_json(recipe);
  if (!fields.is_object()) fields = Json::object();
  const auto treatment = [](const Json& name) {
    return name == "drop" ? Treatment::drop : name == "mask" ? Treatment::mask : Treatment::keep;
  };
  return {.kind = fields["tokenizer"] == "words" ? TokenizerKind::words : TokenizerKind::whitespace,
          .keep_case = fields["keep_case"] == true,
          .numbers = treatment(fields["numbers"]),
          .urls = treatment(fields["urls"]),
          .language = fields["language"].is_string() ? fields["language"] : "",
          // The first version of the rules was not written down.
          .rules = fields["tokenizer_rules"].is_number_unsigned() ? fields["tokenizer_rules"].get<uint32_t>() : 1};
}

std::string normalize_word(std::string_view word, std::string_view recipe) {
  return spell(word, TokenizerSettings::of_recipe(recipe));
}

std::string tokenized_phrase(std::string_view text, std::string_view recipe) {
  return as_phrase(split_into_words(text, TokenizerSettings::of_recipe(recipe)));
}

std::vector<std::string> spellings_to_try(std::string_view word) {
  std::vector<std::string> spellings = {std::string(word)};
  for (const bool keep_case : {true, false}) {
    for (uint32_t rules = 1; rules <= TokenizerSettings().rules; ++rules) {
      std::string spelling = spell(word, {.keep_case = keep_case, .rules = rules});
      if (std::ranges::find(spellings, spelling) == spellings.end()) spellings.push_back(std::move(spelling));
    }
  }
  return spellings;
}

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
    for (size = std::min(words.size(), kLongest); size > 1 && !known.find(as_phrase(words.first(size)));) --size;
    joined.push_back(as_phrase(words.first(size)));
  }
  return joined;
}

}  // namespace shardvec
