#include "text/spelling/unicode.hpp"

#include <unicode/brkiter.h>
#include <unicode/bytestream.h>
#include <unicode/casemap.h>
#include <unicode/normalizer2.h>
#include <unicode/uchar.h>
#include <unicode/uscript.h>
#include <unicode/utext.h>

#include "core/error.hpp"
#include "core/vocabulary.hpp"

namespace shardvec {
namespace {

constexpr char16_t kTatweel = 0x640;
constexpr char32_t kZeroWidthSpace = 0x200b;
// Part of the spelling in Persian and some Indic scripts.
constexpr char32_t kNonJoiner = 0x200c;
constexpr std::u32string_view kApostrophes = U"`\u00b4\u02bc\u2018\u2019\u201b\u2032\uff07";
constexpr std::u32string_view kHyphens = U"\u2010\u2011\u2012\u2013\u2212\ufe63\uff0d";

void check(UErrorCode status) {
  if (U_FAILURE(status)) fail("ICU failed with {}; check that its data is installed", u_errorName(status));
}

icu::StringPiece piece_of(std::string_view text) { return {text.data(), static_cast<int32_t>(text.size())}; }

// What write(sink, status) gives.
std::string written_by(auto write) {
  UErrorCode status = U_ZERO_ERROR;
  std::string text;
  icu::StringByteSink<std::string> sink(&text);
  write(sink, status);
  check(status);
  return text;
}

// NFKC as a whole goes too far: it would make x squared "x2", glue a trademark sign to its word, and misspell Thai.
bool is_shaped_letter(UChar32 letter) {
  constexpr UChar32 kFirstArmenian = 0x530;
  constexpr UChar32 kFirstLigature = 0xfb00;
  if (letter < 0x80 || u_isalnum(letter) == 0) return false;
  constexpr std::array kShapes = {U_DT_INITIAL, U_DT_MEDIAL, U_DT_FINAL, U_DT_ISOLATED,
                                  U_DT_WIDE,    U_DT_NARROW, U_DT_FONT};
  const int32_t type = u_getIntPropertyValue(letter, UCHAR_DECOMPOSITION_TYPE);
  if (type == U_DT_COMPAT) return letter < kFirstArmenian || letter >= kFirstLigature;
  return std::ranges::count(kShapes, type) > 0;
}

std::string unshaped(std::string_view text) {
  UErrorCode status = U_ZERO_ERROR;
  const icu::Normalizer2* nfkc = icu::Normalizer2::getNFKCInstance(status);
  check(status);
  if (text.find("\u0640") == text.npos && nfkc->isNormalizedUTF8(piece_of(text), status) != 0) return std::string(text);
  std::string plain;
  for (size_t at = 0; at < text.size();) {
    const size_t start = at;
    const auto letter = static_cast<UChar32>(next_code_point(text, at));
    icu::UnicodeString parts;
    // A ligature of a whole phrase stays one word. A space that comes first only carries a vowel sign.
    if (is_shaped_letter(letter) && nfkc->getDecomposition(letter, parts) != 0 && parts.lastIndexOf(u' ') <= 0) {
      parts.trim().findAndReplace(icu::UnicodeString(kTatweel), {}).toUTF8String(plain);
    } else if (letter != kTatweel) {
      plain.append(text.substr(start, at - start));
    }
  }
  return plain;
}

bool is_unspaced(UChar32 letter) {
  constexpr UChar32 kFirstThai = 0xe00;
  if (letter < kFirstThai) return false;
  return u_getIntPropertyValue(letter, UCHAR_LINE_BREAK) == U_LB_COMPLEX_CONTEXT ||
         uscript_hasScript(letter, USCRIPT_HAN) != 0 || uscript_hasScript(letter, USCRIPT_HIRAGANA) != 0 ||
         uscript_hasScript(letter, USCRIPT_KATAKANA) != 0;
}

}  // namespace

std::string composed(std::string_view text) {
  return written_by([&](icu::ByteSink& sink, UErrorCode& status) {
    const icu::Normalizer2* nfc = icu::Normalizer2::getNFCInstance(status);
    if (nfc != nullptr) nfc->normalizeUTF8(0, piece_of(text), sink, nullptr, status);
  });
}

std::string upper_case(std::string_view word) {
  return written_by([&](icu::ByteSink& sink, UErrorCode& status) {
    icu::CaseMap::utf8ToUpper("", 0, piece_of(word), sink, nullptr, status);
  });
}

bool is_capital(char32_t code_point) { return u_isupper(static_cast<UChar32>(code_point)) != 0; }
bool is_small_letter(char32_t code_point) { return u_islower(static_cast<UChar32>(code_point)) != 0; }

CharClass classify(char32_t code_point) {
  const auto letter = static_cast<UChar32>(code_point);
  const uint32_t category = U_MASK(u_charType(letter));
  if ((category & U_GC_M_MASK) != 0) return CharClass::mark;
  if ((category & (U_GC_L_MASK | U_GC_NL_MASK)) != 0)
    return is_unspaced(letter) ? CharClass::unspaced : CharClass::letter;
  if ((category & (U_GC_ND_MASK | U_GC_NO_MASK)) != 0) return CharClass::digit;
  if (letter == '.' || letter == U'\uff0e') return CharClass::full_stop;
  if (letter == ',') return CharClass::comma;
  constexpr std::u32string_view kJoiners = U"'-\u00b7\u05f3\u05f4";  // with Catalan's dot and Hebrew's geresh
  if ((category & U_GC_PC_MASK) != 0 || code_point == kNonJoiner || kJoiners.find(code_point) != kJoiners.npos) {
    return CharClass::joiner;
  }
  return u_hasBinaryProperty(letter, UCHAR_S_TERM) != 0 ? CharClass::terminal : CharClass::other;
}

bool is_separator(char32_t code_point) {
  if (code_point <= 0xa0) return code_point <= ' ' || code_point >= 0x80;
  // A byte order mark is met inside a text where files were joined.
  return code_point >= 0x1680 && (code_point == 0xfeff || u_isUWhiteSpace(static_cast<UChar32>(code_point)) != 0);
}

char32_t next_code_point(std::string_view text, size_t& at) {
  UChar32 code_point = 0;
  const auto* bytes = reinterpret_cast<const uint8_t*>(text.data());
  U8_NEXT_OR_FFFD(bytes, at, text.size(), code_point);
  return static_cast<char32_t>(code_point);
}

std::string standard_form(std::string_view original, uint32_t rules) {
  const std::string text = rules >= 2 ? unshaped(original) : std::string(original);
  std::string plain;
  size_t marks = 0;
  for (size_t at = 0; at < text.size();) {
    const size_t start = at;
    const char32_t code_point = next_code_point(text, at);
    const auto letter = static_cast<UChar32>(code_point);
    // Ordering marks takes quadratic time, and a word with this many is too long to keep anyway.
    if (u_getCombiningClass(letter) != 0 && ++marks > kMaxWordBytes) continue;
    if (u_isbase(letter) != 0) marks = 0;
    if (kApostrophes.find(code_point) != kApostrophes.npos) {
      plain += '\'';
    } else if (kHyphens.find(code_point) != kHyphens.npos) {
      plain += '-';
    } else if (code_point == U'\u2026') {
      plain += "...";
    } else if (code_point == kZeroWidthSpace || code_point == kNonJoiner ||
               u_hasBinaryProperty(letter, UCHAR_DEFAULT_IGNORABLE_CODE_POINT) == 0) {
      plain.append(text, start, at - start);
    }
  }
  return composed(plain);
}

std::string lower_case(std::string_view word, const TokenizerSettings& settings) {
  std::string lower = written_by([&](icu::ByteSink& sink, UErrorCode& status) {
    icu::CaseMap::utf8ToLower(has_dotless_i(settings) ? "tr" : "", 0, piece_of(word), sink, nullptr, status);
  });
  // Outside Turkish, a dotted capital I keeps its dot as a mark, on a letter that has one already.
  for (size_t at = 0; settings.rules >= 2 && (at = lower.find("i\u0307", at)) != lower.npos;) lower.erase(at + 1, 2);
  // A few letters have a composed form only in lower case.
  return lower == word ? lower : composed(lower);
}

std::string respell(std::string_view word, const TokenizerSettings& settings) {
  const std::string form = standard_form(word, settings.rules);
  return settings.keep_case ? form : lower_case(form, settings);
}

std::vector<std::string_view> split_unspaced(std::string_view run) {
  thread_local std::unique_ptr<icu::BreakIterator> breaks;
  thread_local icu::LocalUTextPointer text;
  UErrorCode status = U_ZERO_ERROR;
  if (!breaks) breaks.reset(icu::BreakIterator::createWordInstance(icu::Locale::getRoot(), status));
  text.adoptInstead(utext_openUTF8(text.orphan(), run.data(), std::ssize(run), &status));
  check(status);
  breaks->setText(text.getAlias(), status);
  check(status);
  std::vector<std::string_view> words;
  for (int32_t start = 0, end = 0; (end = breaks->next()) != icu::BreakIterator::DONE; start = end) {
    words.push_back(run.substr(static_cast<size_t>(start), static_cast<size_t>(end - start)));
  }
  return words;
}

}  // namespace shardvec
