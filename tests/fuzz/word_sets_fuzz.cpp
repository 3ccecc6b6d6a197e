// The first byte picks the reader: analogy questions, scored pairs, plain pairs, a list or ratings.
#include <sys/mman.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "core/error.hpp"
#include "text/tables/lists.hpp"
#include "text/tables/word_sets.hpp"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace shardvec;
  if (size == 0) return 0;
  const File file(::memfd_create("fuzz", 0), "fuzz");
  file.write({reinterpret_cast<const char*>(data) + 1, size - 1});
  const std::string path = fmt::format("/proc/self/fd/{}", file.descriptor());
  try {
    if (data[0] % 5 == 0) {
      const AnalogySet set = read_analogies(path, "", {});
      for (const AnalogyQuestion& question : set.questions) {
        if (question.section >= set.sections.size() || question.words[3].empty()) std::abort();
        if (std::max(question.other_b, question.other_answers) >= set.alternatives.size()) std::abort();
      }
    } else if (data[0] % 5 == 1) {
      for (const WordPair& pair : read_similarities(path, "", "", {}).pairs) {
        if (pair.first.empty() || pair.second.empty() || !std::isfinite(pair.score)) std::abort();
      }
    } else if (data[0] % 5 == 4) {
      const Ratings ratings = read_ratings(path, {}, Cells{data[0] < 128 ? "score" : "2"}, "", {});
      if (ratings.items.size() != ratings.columns[0].values.size()) std::abort();
    } else if (std::ranges::count(data[0] % 5 == 2 ? read_pair_words(path, "", {}) : read_words(path, "", {}), "") >
               0) {
      std::abort();
    }
  } catch (const Error&) {
    return 0;
  }
  return 0;
}
