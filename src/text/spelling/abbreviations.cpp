// The full stops that end no sentence.
#include <unicode/locid.h>
#include <unicode/resbund.h>
#include <unicode/ures.h>

#include <array>

#include "core/error.hpp"
#include "text/spelling/word_splitter.hpp"
#include "text/strings.hpp"

namespace shardvec {
namespace {

constexpr auto kCommonAbbreviations =
    std::to_array<std::string_view>({"bzw", "ca",  "cf", "corp", "dr", "etc",  "fig", "inc", "jr", "ltd", "mlle", "mme",
                                     "mr",  "mrs", "ms", "nr",   "pp", "prof", "sr",  "sra", "st", "usw", "vs"});
// Some of these are words elsewhere, such as Turkish "sen" and Swedish "hon".
constexpr auto kEnglishAbbreviations =
    std::to_array<std::string_view>({"al",  "approx", "apr", "aug", "ave", "blvd", "capt", "co",  "col", "dec", "dept",
                                     "eq",  "feb",    "gen", "gov", "hon", "jan",  "jul",  "jun", "lt",  "mt",  "nov",
                                     "oct", "p",      "rep", "rev", "sen", "sep",  "sept", "sgt", "v",   "viz", "vol"});
// These write "3rd" as "3.". ICU's sentence rules know nothing of ordinals.
constexpr auto kDottedOrdinals =
    std::to_array<std::string_view>({"bs", "cs", "da", "de", "et", "eu", "fi", "fo", "hr", "hu", "is",
                                     "lb", "lv", "nb", "nn", "no", "pl", "sk", "sl", "sr", "tr"});
static_assert(std::ranges::is_sorted(kCommonAbbreviations) && std::ranges::is_sorted(kEnglishAbbreviations));

bool is_one_letter(std::string_view text) {
  if (static_cast<uint8_t>(text[0]) < 0x80) return text.size() == 1 && is_letter(text[0]);
  size_t end = 0;
  return classify(next_code_point(text, end)) == CharClass::letter && end == text.size();
}

// "3", or "3.10" for a day and its month. A year is more often the end of its sentence.
bool may_be_ordinal(std::string_view word) {
  const std::string_view first = take_until(word, '.');
  return first.size() <= 3 && word.size() <= 2 && std::ranges::all_of(first, is_digit) &&
         std::ranges::all_of(word, is_digit);
}

}  // namespace

Abbreviations::Abbreviations(const TokenizerSettings& settings)
    : is_english_(settings.language.empty() || settings.language == "en"),
      has_dotted_ordinals_(std::ranges::count(kDottedOrdinals, settings.language) > 0),
      listed_(settings.abbreviations.begin(), settings.abbreviations.end()) {
  for (const std::string& entry : abbreviations_of_language(settings.language)) {
    for (std::string& word : abbreviated_words(entry)) listed_.insert(std::move(word));
  }
}

bool Abbreviations::has(std::string_view word) const {
  const std::string_view last_part = word.substr(word.rfind('.') + 1);
  if (is_one_letter(last_part)) {
    if (last_part.size() < word.size()) return true;  // "U.S", "e.g", "Ph.D"
    // An initial. Alphabets take one or two bytes a letter; a longer letter is a syllable, and may be a whole word.
    if (word.size() == 2 || (is_upper(word[0]) && word != "I") || (word.size() == 1 && !is_english_)) return true;
  }
  if (has_dotted_ordinals_ && may_be_ordinal(word)) return true;
  if (!listed_.empty() && (listed_.contains(word) || listed_.contains(lower_case(word, {})))) return true;
  constexpr size_t kLongest = 6;
  if (word.size() > kLongest) return false;
  const std::string lower = ascii_lower(word);
  return std::ranges::binary_search(kCommonAbbreviations, std::string_view(lower)) ||
         (is_english_ && std::ranges::binary_search(kEnglishAbbreviations, std::string_view(lower)));
}

std::string language_code(const std::string& typed) {
  std::string code = icu::Locale(typed.c_str()).getLanguage();
  for (const char* const* known = icu::Locale::getISOLanguages(); *known != nullptr; ++known) {
    if (code == *known) return code;
  }
  fail<UsageError>("⟦language⟧ is '{}', but must be a language's ISO 639 code, such as de for German or tr for Turkish",
                   typed);
}

std::vector<std::string> abbreviations_of_language(const std::string& code) {
  if (code.empty()) return {};
  // Opened directly, or else a language that has no list would get that of the machine's locale.
  UErrorCode status = U_ZERO_ERROR;
  const icu::LocalUResourceBundlePointer bundle(ures_openDirect("ICUDATA-brkitr", code.c_str(), &status));
  if (status != U_ZERO_ERROR) return {};
  const icu::ResourceBundle list =
      icu::ResourceBundle(bundle.getAlias(), status).get("exceptions", status).get("SentenceBreak", status);
  std::vector<std::string> entries;
  for (int32_t index = 0; U_SUCCESS(status) && index < list.getSize(); ++index) {
    list.getStringEx(index, status).toUTF8String(entries.emplace_back());
  }
  return entries;
}

std::vector<std::string> abbreviated_words(std::string_view entry) {
  std::vector<std::string> words = split_into_words(entry, {.keep_case = true});
  if (words.size() < 2) return words;
  const std::string spelt = standard_form(entry, TokenizerSettings().rules);
  std::erase_if(words, [&](const std::string& word) { return spelt.find(word + '.') == kNowhere; });
  return words;
}

}  // namespace shardvec
