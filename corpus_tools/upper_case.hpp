// Any thread may call this.
#pragma once

#include <string>
#include <string_view>

namespace shardvec {

// As Python's str.upper, which is how gensim compares the words of a benchmark.
std::string upper_case(std::string_view word);

}  // namespace shardvec
