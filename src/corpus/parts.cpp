#include "corpus/parts.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "core/matrix.hpp"
#include "core/text.hpp"
#include "corpus/pack.hpp"

namespace shardvec {

Stretches::Stretches(const Pack& pack)
    : count(pack.groups().count), field(pack.groups().field), keys(pack.groups().keys) {
  if (!keys.empty()) return;
  constexpr uint64_t kFewestDocuments = 30;
  constexpr uint64_t kLongDocument = 500;  // tokens
  // A stretch outlasts most articles, if that leaves enough of them.
  constexpr uint64_t kStretchTokens = 10'000;
  constexpr uint64_t kEnoughStretches = 200;
  const PackTotals& totals = pack.totals();
  count = pack.blocks().size();
  if (totals.documents < kFewestDocuments) return;
  const uint64_t length = std::max<uint64_t>(totals.tokens / totals.documents, 1);
  documents = length >= kLongDocument
                  ? 1
                  : std::max<uint64_t>(std::min(kStretchTokens / length, totals.documents / kEnoughStretches), 1);
  count = divide_up(totals.documents, documents);
}

std::string Stretches::in_words() const {
  if (!keys.empty()) return fmt::format("{} values of '{}'", format_count(count), field);
  if (documents == 1) return format_count(count) + " documents";
  return fmt::format("{} stretches of {}", format_count(count),
                     documents == 0 ? "text" : format_count(documents) + " consecutive documents");
}

}  // namespace shardvec
