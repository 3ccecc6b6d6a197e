// Spells a query or an entry of a word list as the corpus spells it. Any thread may call these.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace shardvec {

// As a pack with that recipe would have spelt it. Several tokens are joined as a phrase ("New York" is new_york), and
// what gives no token is returned as typed.
std::string normalize_word(std::string_view word, std::string_view recipe);

// For vector files, which carry no recipe: as typed, then as the `words` tokenizer would with case kept, then in lower
// case. No spelling is listed twice.
std::vector<std::string> spellings_to_try(std::string_view word);

}  // namespace shardvec
