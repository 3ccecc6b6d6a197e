// The rules of the `words` tokenizer. They see one piece at a time, the text between two spaces, and nothing around it.
// So a text may be cut at any space and shared among threads without changing a token.
#pragma once

#include <set>

#include "text/spelling/settings.hpp"
#include "text/spelling/unicode.hpp"

namespace shardvec {

// The full stops that end no sentence: by built-in rules, by a language's, and by the user's list.
class Abbreviations {
 public:
  // The settings must have been prepared.
  explicit Abbreviations(const TokenizerSettings& settings);

  // Whether a full stop after this word is more likely part of it than the end of a sentence.
  bool has(std::string_view word) const;

 private:
  bool is_english_;
  bool has_dotted_ordinals_;
  // Without their last full stop. One that is in lower case stands for every case.
  std::set<std::string, std::less<>> listed_;
};

// "de" for "DE", "de-AT" or "deu". Throws a UsageError if it is no language's code.
std::string language_code(const std::string& typed);
// From ICU's exceptions to sentence breaks, which few languages have.
std::vector<std::string> abbreviations_of_language(const std::string& code);
// The words of an entry that its full stops follow: "z" and "B" for "z. B.". A lone word needs none.
std::vector<std::string> abbreviated_words(std::string_view entry);

// Ends travel among the tokens, spelt with characters that no word can hold.
inline constexpr char kSentenceMark = '\r';
inline constexpr char kDocumentMark = '\n';

inline constexpr std::string_view kNumberMask = "<num>";
inline constexpr std::string_view kUrlMask = "<url>";

struct SplitPiece {
  std::string tokens;  // each followed by a space
  uint32_t dropped_numbers = 0;
  uint32_t dropped_urls = 0;
  bool has_word = false;

  bool operator==(const SplitPiece&) const = default;
};

// Belongs to one thread. Results are valid until the next call.
class WordSplitter {
 public:
  explicit WordSplitter(const TokenizerSettings& settings)
      : settings_(settings),
        abbreviations_(settings),
        has_dotless_i_(has_dotless_i(settings)),
        asks_with_semicolon_(settings.language == "el"),
        elisions_(elisions_in(settings)) {}

  // For any piece. Remembers recent answers, since ICU is slow and words repeat.
  const SplitPiece& split_unicode(std::string_view piece);
  // The same result for a piece that is all ASCII, without ICU.
  const SplitPiece& split_ascii(std::string_view piece);

  // The words that end at their apostrophe.
  static std::vector<std::string> elisions_in(const TokenizerSettings& settings);

 private:
  template <class Alphabet>
  bool take_word(std::string_view text, size_t start, size_t& at, CharClass last) const;
  bool opens_sentence(std::string_view text, size_t full_stop) const;
  template <class Alphabet>
  void split(std::string_view piece);
  template <class Alphabet>
  void split_words(std::string_view text);
  template <class Alphabet>
  void add_word(std::string_view word, bool has_letter);
  void add_special(std::string_view token, Treatment treatment, std::string_view mask, uint32_t& dropped);
  void add(std::string_view token);

  struct Remembered {
    std::string piece;
    SplitPiece result;
  };

  TokenizerSettings settings_;
  Abbreviations abbreviations_;
  bool has_dotless_i_;
  bool asks_with_semicolon_;
  std::vector<std::string> elisions_;
  SplitPiece result_;
  std::vector<Remembered> remembered_;
};

// The words of any bytes, without ends. For queries and lists, not for speed.
std::vector<std::string> split_into_words(std::string_view text, const TokenizerSettings& settings);

}  // namespace shardvec
