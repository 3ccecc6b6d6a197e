#include "job/corpus/phrase_counts.hpp"

#include <fmt/ranges.h>

#include "analysis/items/occurrences.hpp"
#include "core/json.hpp"
#include "core/text.hpp"

namespace shardvec {

std::vector<PhraseCount> count_missing_phrases(const Pack& pack, const ListCoverage& coverage, unsigned threads,
                                               const Hooks& hooks) {
  constexpr size_t kMostShown = 10;
  std::vector<std::string> phrases;
  for (const ListCoverage::Entry& entry : coverage.entries) {
    if (entry.count == 0 && entry.token.find('_') != std::string::npos) phrases.push_back(entry.word);
  }
  if (phrases.empty()) return {};
  const Occurrences found = find_occurrences(pack, phrases, Sought::counts, threads, hooks.progress);
  std::vector<PhraseCount> counts;
  std::vector<std::string> seen;
  for (size_t i = 0; i < phrases.size(); ++i) {
    counts.push_back({phrases[i], found.of_item(i).count});
    if (counts[i].count > 0) seen.push_back(fmt::format("'{}' {}", phrases[i], format_count(counts[i].count)));
  }
  if (seen.empty()) return counts;
  hooks.say(
      Level::warning,
      "phrases that are missing as tokens, but occur word by word: {} ({}{}); `embed --corpus` gives them vectors, "
      "and `phrases --list` joins them for training",
      format_count(seen.size()), fmt::join(std::span(seen).first(std::min(kMostShown, seen.size())), ", "),
      seen.size() > kMostShown ? "; ⟦json⟧ lists them all" : "");
  return counts;
}

Json json_of(const std::vector<PhraseCount>& counts) {
  Json list = Json::array();
  for (const auto& [phrase, count] : counts) list.push_back({{"phrase", phrase}, {"count", count}});
  return list;
}

}  // namespace shardvec
