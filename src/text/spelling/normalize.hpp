// Spells a query or an entry of a word list as the corpus spells it. Any thread may call these.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace shardvec {

// By the case, Unicode forms and masks of a pack with that recipe. Several words are joined as a phrase ("New York" is
// new_york). No symbol is dropped, so that "C#" never stands for c, but for an abbreviation's last full stop ("U.S.").
std::string normalize_word(std::string_view word, std::string_view recipe);

// For vector files, which carry no recipe: as typed, then as above with case kept, then in lower case, each by every
// version of the tokenizer's rules. No spelling is listed twice.
std::vector<std::string> spellings_to_try(std::string_view word);

// What is left of the text in such a pack, joined as a phrase: c for "C#". For explaining a miss, not for looking up.
std::string tokenized_phrase(std::string_view text, std::string_view recipe);

}  // namespace shardvec
