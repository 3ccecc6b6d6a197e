#include "analysis/eval/evaluate.hpp"

#include <algorithm>
#include <cmath>

#include "core/json.hpp"
#include "numerics/statistics.hpp"
#include "text/spelling/unicode.hpp"

namespace shardvec {
namespace {

// gensim looks this far down for an answer that is not another spelling of a word in the question.
constexpr size_t kAnswersTried = 5;

double share_of(uint64_t part, uint64_t whole) {
  return whole == 0 ? std::nan("") : static_cast<double>(part) / static_cast<double>(whole);
}

struct AnalogyTally {
  Json json(const char* key, const std::string& name) const {
    return {{key, name}, {"accuracy", share_of(correct, attempted)}, {"correct", correct}, {"attempted", attempted},
            {"total", questions}, {"coverage", share_of(attempted, questions)}};
  }

  uint64_t questions = 0;
  uint64_t attempted = 0;  // those whose four words are known
  uint64_t correct = 0;
};

Vocabulary fold_words(const Vocabulary& words, const CaseFold& fold) {
  Vocabulary folded;
  for (uint32_t row = 0; row < words.size(); ++row) folded.add(fold(words.word(row)));
  return folded;
}

}  // namespace

Evaluator::Evaluator(const WordSpace& space, CaseFold fold)
    : matrix_(space.matrix()), fold_(std::move(fold)), folded_(fold_words(space.words(), fold_)), index_(folded_) {}

std::optional<uint32_t> Evaluator::find(std::string_view word, uint32_t among) const {
  std::optional<uint32_t> row = index_.find(fold_(word));
  if (!row) row = index_.find(fold_(composed(word)));
  return row && *row < among ? row : std::nullopt;
}

struct Evaluator::Asked {
  Analogy question;
  uint32_t answer;
  size_t section;
  std::span<const uint32_t> other_b;
  std::span<const uint32_t> other_answers;
};

std::optional<bool> Evaluator::is_right(const Asked& asked, const Neighbours& neighbours) const {
  const auto [a, b, c] = asked.question;
  for (const Neighbour& neighbour : neighbours) {
    const std::optional<uint32_t> row = index_.find(folded_.word(neighbour.row));
    if (row == a || row == b || row == c || std::ranges::count(asked.other_b, row) > 0) continue;
    return row == asked.answer || std::ranges::count(asked.other_answers, row) > 0;
  }
  return std::nullopt;
}

Json Evaluator::score(const AnalogySet& set, uint32_t among, unsigned threads,
                               const ProgressCallback& progress) const {
  std::vector<AnalogyTally> sections(set.sections.size());
  std::vector<std::vector<uint32_t>> alternatives;
  for (const std::vector<std::string>& words : set.alternatives) {
    std::vector<uint32_t>& rows = alternatives.emplace_back();
    for (const std::string& word : words) {
      if (const std::optional<uint32_t> row = find(word, among)) rows.push_back(*row);
    }
  }
  std::vector<Asked> open;
  for (const auto& [words, section, other_b, other_answers] : set.questions) {
    ++sections[section].questions;
    const auto a = find(words[0], among);
    const auto b = find(words[1], among);
    const auto c = find(words[2], among);
    const auto d = find(words[3], among);
    if (!a || !b || !c || !d) continue;
    ++sections[section].attempted;
    open.push_back({{*a, *b, *c}, *d, section, alternatives[other_b], alternatives[other_answers]});
  }
  AnalogyTally total{set.questions.size(), open.size()};

  // The few questions whose first answers are all alternatives of b are asked again, for more.
  for (size_t depth = kAnswersTried; !open.empty(); depth *= 8) {
    std::vector<Analogy> questions;
    for (const Asked& asked : open) questions.push_back(asked.question);
    const std::vector<Neighbours> answers = solve_analogies(matrix_, among, questions, depth, threads, progress);
    std::vector<Asked> again;
    for (size_t i = 0; i < open.size(); ++i) {
      const std::optional<bool> right = is_right(open[i], answers[i]);
      // gensim then takes the last of them.
      const bool last_is_right = !right && !answers[i].empty() && open[i].other_b.empty() &&
                                 index_.find(folded_.word(answers[i].back().row)) == open[i].answer;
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

Json Evaluator::score(const PairSet& set, uint32_t among) const {
  std::vector<double> judged;
  std::vector<double> cosines;
  for (const WordPair& pair : set.pairs) {
    const auto first = find(pair.first, among);
    const auto second = find(pair.second, among);
    if (!first || !second) continue;
    judged.push_back(pair.score);
    cosines.push_back(cosine(matrix_.row(*first), matrix_.row(*second)));
  }
  return {{"file", set.name}, {"spearman", spearman(judged, cosines)}, {"pearson", pearson(judged, cosines)},
          {"attempted", judged.size()}, {"total", set.pairs.size()}, {"coverage", share_of(judged.size(), set.pairs.size())},
          {"skipped_lines", set.malformed_lines.size()}};
}

}  // namespace shardvec
