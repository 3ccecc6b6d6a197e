#include "job/corpus/pack_contents.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <unordered_map>

#include "analysis/items/occurrences.hpp"
#include "core/error.hpp"
#include "core/json.hpp"
#include "core/text.hpp"
#include "text/spelling/normalize.hpp"

namespace shardvec {

void unpack(const Pack& pack, bool mark_documents, const WriteText& write, size_t most_blocks) {
  const Vocabulary vocabulary = pack.vocabulary();
  BlockReader reader(pack);
  std::string text;
  bool in_sentence = false;
  for (size_t block = 0; block < std::min(pack.blocks().size(), most_blocks); ++block) {
    text.clear();
    for (const Symbol symbol : reader.read(block)) {
      if (symbol >= kFirstWord) {
        if (in_sentence) text += ' ';
        text += vocabulary.word(symbol - kFirstWord);
      } else {
        text += symbol == kEndOfDocument && mark_documents ? "\n\n" : "\n";
      }
      in_sentence = symbol >= kFirstWord;
    }
    write(text);
  }
}

void list_vocabulary(const Pack& pack, uint64_t min_count, std::optional<uint64_t> limit, bool as_json,
                     const WriteText& write) {
  if (as_json) write("{\"words\": [");
  uint64_t listed = 0;
  pack.for_each_word([&](std::string_view word, uint64_t count) {
    if (count < min_count || listed++ == limit) return false;
    if (as_json) {
      const std::string quoted = compact_json(Json(word));
      write(fmt::format("{}\n  {{\"word\": {}, \"count\": {}}}", listed > 1 ? "," : "", quoted, count));
    } else {
      write(fmt::format("{} {}\n", word, count));
    }
    return true;
  });
  if (as_json) write("\n]}\n");
}

std::string_view ListCoverage::status(const Entry& entry) const {
  return entry.count == 0 ? "missing" : entry.count < rare_below ? "rare" : "ok";
}

std::vector<std::string> ListCoverage::words_that_are(std::string_view wanted) const {
  std::vector<std::string> words;
  for (const Entry& entry : entries) {
    if (status(entry) == wanted) words.push_back(entry.word);
  }
  return words;
}

Json ListCoverage::json() const {
  Json words = Json::array();
  for (const Entry& entry : entries) {
    words.push_back({{"word", entry.word},
                     {"token", entry.token},
                     {"count", entry.count},
                     {"rank", entry.count == 0 ? Json() : Json(entry.rank)},
                     {"status", status(entry)}});
  }
  return {{"min_count", rare_below},
          {"words", words},
          {"rare", words_that_are("rare")},
          {"missing", words_that_are("missing")}};
}

std::string ListCoverage::summary() const {
  const size_t rare = words_that_are("rare").size();
  return fmt::format("of {} words, {} are missing and {} occur fewer than {} times{}", entries.size(),
                     words_that_are("missing").size(), rare, rare_below,
                     rare == 0 ? "" : "; in training, ⟦keep-words⟧ keeps the rare ones");
}

ListCoverage check_word_list(const Pack& pack, std::span<const std::string> words, std::string_view list,
                             uint64_t rare_below, const Hooks& hooks) {
  ListCoverage coverage = {{}, rare_below};
  for (const std::string& word : words) coverage.entries.push_back({word, normalize_word(word, pack.recipe())});
  std::unordered_multimap<std::string_view, ListCoverage::Entry*> unseen;
  for (ListCoverage::Entry& entry : coverage.entries) unseen.emplace(entry.token, &entry);
  uint64_t rank = 0;
  pack.for_each_word([&](std::string_view word, uint64_t count) {
    ++rank;
    while (const auto found = unseen.extract(word)) {
      found.mapped()->count = count;
      found.mapped()->rank = rank;
    }
    return !unseen.empty();
  });
  for (const ListCoverage::Entry& entry : coverage.entries) {
    const std::string left = entry.count == 0 ? tokenized_phrase(entry.word, pack.recipe()) : entry.token;
    if (left == entry.token) continue;
    hooks.say(Level::warning,
              "{}: '{}' is missing, since the pack's tokenizer {}; `⟦tokenizer⟧ whitespace` keeps every token as it is",
              list, entry.word, left.empty() ? "drops it" : fmt::format("makes '{}' of it", left));
  }
  return coverage;
}

Json count_missing_phrases(const Pack& pack, const ListCoverage& coverage, unsigned threads, const Hooks& hooks) {
  constexpr size_t kMostShown = 10;
  std::vector<std::string> phrases;
  for (const ListCoverage::Entry& entry : coverage.entries) {
    if (entry.count == 0 && entry.token.find('_') != std::string::npos) phrases.push_back(entry.word);
  }
  Json counts = Json::array();
  if (phrases.empty()) return counts;
  const Occurrences found = find_occurrences(pack, phrases, Sought::counts, threads, hooks.progress);
  std::vector<std::string> seen;
  for (size_t i = 0; i < phrases.size(); ++i) {
    const uint64_t count = found.of_item(i).count;
    counts.push_back({{"phrase", phrases[i]}, {"count", count}});
    if (count > 0) seen.push_back(fmt::format("'{}' {}", phrases[i], format_count(count)));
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

}  // namespace shardvec
