// The first byte picks the reader: analogy questions, scored pairs, plain pairs or a column of words.
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdlib>

#include "core/error.hpp"
#include "vectors/word_sets.hpp"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace shardvec;
  if (size == 0) return 0;
  const std::string_view text(reinterpret_cast<const char*>(data) + 1, size - 1);
  try {
    if (data[0] % 4 == 0) {
      AnalogySet set;
      add_analogies(set, text, "fuzz");
      for (const AnalogyQuestion& question : set.questions) {
        if (question.section >= set.sections.size() || question.words[3].empty()) std::abort();
        if (std::max(question.other_b, question.other_answers) >= set.alternatives.size()) std::abort();
      }
    } else if (data[0] % 4 == 3) {
      if (std::ranges::count(parse_word_column(text, "\t;,"), "") > 0) std::abort();
    } else {
      const PairSet set = parse_pairs(text, "fuzz", data[0] % 4 == 1 ? PairScores::required : PairScores::ignored);
      for (const WordPair& pair : set.pairs) {
        if (pair.first.empty() || pair.second.empty() || !std::isfinite(pair.score)) std::abort();
      }
    }
  } catch (const Error&) {
    return 0;
  }
  return 0;
}
