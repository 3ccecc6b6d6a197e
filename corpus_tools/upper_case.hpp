// The forms in which a benchmark's words are compared. Any thread may call these.
#pragma once

#include <string>
#include <string_view>

namespace shardvec {

// As Python's str.upper, which is how gensim compares the words of a benchmark.
std::string upper_case(std::string_view word);
// Unicode's NFC: a letter and its accent as one character.
std::string composed(std::string_view word);

}  // namespace shardvec
