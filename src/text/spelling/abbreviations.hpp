// The full stops that end no sentence: by built-in rules, by a language's, and by the user's list.
#pragma once

#include <set>

#include "text/spelling/settings.hpp"

namespace shardvec {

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

}  // namespace shardvec
