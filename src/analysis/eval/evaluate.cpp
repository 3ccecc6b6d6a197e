#include "analysis/eval/evaluate.hpp"

#include <algorithm>
#include <cmath>

#include "core/json.hpp"
#include "numerics/statistics.hpp"
#include "text/spelling/unicode.hpp"
#include "vectors/search.hpp"

namespace shardvec {
namespace {

// gensim looks this far down for an answer that is not another spelling of a word in the question.
constexpr size_t kAnswersTried = 5;

double share_of(uint64_t part, uint64_t whole) {
  return whole == 0 ? std::nan("") : static_cast<double>(part) / static_cast<double>(whole);
}

struct AnalogyTally {
  Json json(const char* key, const std::string& name) const {
    return {{key, name},          {"accuracy", share_of(correct, attempted)},
            {"correct", correct}, {"attempted", attempted},
            {"total", questions}, {"coverage", share_of(attempted, questions)}};
  }

  uint64_t questions = 0;
  uint64_t attempted = 0;  // those whose four words are known
  uint64_t correct = 0;
};

// Of the words that fold alike, the first stands for all.
class FoldedWords {
 public:
  FoldedWords(const WordSpace& space, bool case_sensitive)
      : space_(space), case_sensitive_(case_sensitive), folded_(fold_all(space.words())), index_(folded_) {}
  FoldedWords(const FoldedWords&) = delete;
  FoldedWords& operator=(const FoldedWords&) = delete;

  std::optional<uint32_t> find(std::string_view word, uint32_t among) const {
    std::optional<uint32_t> row = index_.find(fold(word));
    if (!row) row = index_.find(fold(composed(word)));
    return row && *row < among ? space_.if_present(row) : std::nullopt;
  }

  std::optional<uint32_t> standing_for(uint32_t row) const { return index_.find(folded_.word(row)); }

 private:
  std::string fold(std::string_view word) const { return case_sensitive_ ? std::string(word) : upper_case(word); }

  Vocabulary fold_all(const Vocabulary& words) const {
    Vocabulary folded;
    for (uint32_t row = 0; row < words.size(); ++row) folded.add(fold(words.word(row)));
    return folded;
  }

  const WordSpace& space_;
  bool case_sensitive_;
  Vocabulary folded_;
  WordIndex index_;
};

struct Asked {
  Analogy question;
  uint32_t answer;
  size_t section;
  std::span<const uint32_t> other_b;
  std::span<const uint32_t> other_answers;
};

// Nothing if each of the neighbours is a spelling of a word in the question.
std::optional<bool> is_right(const Asked& asked, const Neighbours& neighbours, const FoldedWords& known) {
  const auto [a, b, c] = asked.question;
  for (const Neighbour& neighbour : neighbours) {
    const std::optional<uint32_t> row = known.standing_for(neighbour.row);
    if (row == a || row == b || row == c || std::ranges::count(asked.other_b, row) > 0) continue;
    return row == asked.answer || std::ranges::count(asked.other_answers, row) > 0;
  }
  return std::nullopt;
}

Json score_analogies(const Matrix& matrix, const FoldedWords& known, const AnalogySet& set, uint32_t among,
                     unsigned threads, const ProgressCallback& progress) {
  std::vector<AnalogyTally> sections(set.sections.size());
  std::vector<std::vector<uint32_t>> alternatives;
  for (const std::vector<std::string>& words : set.alternatives) {
    std::vector<uint32_t>& rows = alternatives.emplace_back();
    for (const std::string& word : words) {
      if (const std::optional<uint32_t> row = known.find(word, among)) rows.push_back(*row);
    }
  }
  std::vector<Asked> open;
  for (const auto& [words, section, other_b, other_answers] : set.questions) {
    ++sections[section].questions;
    const auto a = known.find(words[0], among);
    const auto b = known.find(words[1], among);
    const auto c = known.find(words[2], among);
    const auto d = known.find(words[3], among);
    if (!a || !b || !c || !d) continue;
    ++sections[section].attempted;
    open.push_back({{*a, *b, *c}, *d, section, alternatives[other_b], alternatives[other_answers]});
  }
  AnalogyTally total{set.questions.size(), open.size()};

  // The few questions whose first answers are all alternatives of b are asked again, for more.
  for (size_t depth = kAnswersTried; !open.empty(); depth *= 8) {
    std::vector<Analogy> questions;
    for (const Asked& asked : open) questions.push_back(asked.question);
    const std::vector<Neighbours> answers = solve_analogies(matrix, among, questions, depth, threads, progress);
    std::vector<Asked> again;
    for (size_t i = 0; i < open.size(); ++i) {
      const std::optional<bool> right = is_right(open[i], answers[i], known);
      // gensim then takes the last of them.
      const bool last_is_right = !right && !answers[i].empty() && open[i].other_b.empty() &&
                                 known.standing_for(answers[i].back().row) == open[i].answer;
      if (right.value_or(last_is_right)) ++sections[open[i].section].correct;
      if (!right && !open[i].other_b.empty() && answers[i].size() == depth) again.push_back(open[i]);
    }
    open = std::move(again);
  }
  for (const AnalogyTally& section : sections) total.correct += section.correct;
  Json row = total.json("file", set.name);
  row["skipped_lines"] = set.malformed_lines.size();
  for (size_t i = 0; i < sections.size(); ++i) row["sections"].push_back(sections[i].json("section", set.sections[i]));
  return row;
}

Json score_pairs(const Matrix& matrix, const FoldedWords& known, const PairSet& set, uint32_t among) {
  std::vector<double> judged;
  std::vector<double> cosines;
  for (const WordPair& pair : set.pairs) {
    const auto first = known.find(pair.first, among);
    const auto second = known.find(pair.second, among);
    if (!first || !second) continue;
    judged.push_back(pair.score);
    cosines.push_back(cosine(matrix.row(*first), matrix.row(*second)));
  }
  return {{"file", set.name},
          {"spearman", spearman(judged, cosines)},
          {"pearson", pearson(judged, cosines)},
          {"attempted", judged.size()},
          {"total", set.pairs.size()},
          {"coverage", share_of(judged.size(), set.pairs.size())},
          {"skipped_lines", set.malformed_lines.size()}};
}

}  // namespace

Json score_sets(const WordSpace& space, std::span<const AnalogySet> analogies, std::span<const PairSet> pairs,
                const ScoringRules& rules, unsigned threads, const Hooks& hooks) {
  Json scores = {{"analogies", Json::array()}, {"pairs", Json::array()}};
  if (analogies.empty() && pairs.empty()) return scores;
  const FoldedWords known(space, rules.case_sensitive);
  const auto add = [&](const char* kind, const Json& row) {
    scores[kind].push_back(row);
    if (row["attempted"] != 0) return;
    hooks.say(Level::warning, "{}: every item has a word that {} lacks; check the language, or raise ⟦restrict⟧",
              plain_text(row["file"]), space.name());
  };
  for (const AnalogySet& set : analogies)
    add("analogies", score_analogies(space.matrix(), known, set, rules.among_for_analogies, threads, hooks.progress));
  for (const PairSet& set : pairs) add("pairs", score_pairs(space.matrix(), known, set, rules.among_for_pairs));
  return scores;
}

}  // namespace shardvec
