#include "analysis/evaluate.hpp"

#include "analysis/statistics.hpp"
#include "vectors/search.hpp"

namespace shardvec {
namespace {

// gensim looks this far down for an answer that is not another spelling of a word in the question.
constexpr size_t kAnswersTried = 5;

Vocabulary fold_words(const Vocabulary& words, const CaseFold& fold) {
  Vocabulary folded;
  for (uint32_t row = 0; row < words.size(); ++row) folded.add(fold(words.word(row)));
  return folded;
}

}  // namespace

Evaluator::Evaluator(const WordSpace& space, CaseFold fold)
    : matrix_(space.matrix()), fold_(std::move(fold)), folded_(fold_words(space.words(), fold_)), index_(folded_) {}

std::optional<uint32_t> Evaluator::find(std::string_view word, uint32_t among) const {
  const std::optional<uint32_t> row = index_.find(fold_(word));
  return row && *row < among ? row : std::nullopt;
}

AnalogyScores Evaluator::score(const AnalogySet& set, uint32_t among, unsigned threads,
                               const ProgressCallback& progress) const {
  struct Expected {
    uint32_t row;
    size_t section;
  };
  AnalogyScores scores{{}, {}, set.malformed_lines.size()};
  for (const std::string& section : set.sections) scores.sections.push_back({section});
  std::vector<Analogy> asked;
  std::vector<Expected> expected;
  for (const auto& [words, section] : set.questions) {
    ++scores.sections[section].questions;
    const auto a = find(words[0], among);
    const auto b = find(words[1], among);
    const auto c = find(words[2], among);
    const auto d = find(words[3], among);
    if (!a || !b || !c || !d) continue;
    ++scores.sections[section].attempted;
    asked.push_back({*a, *b, *c});
    expected.push_back({*d, section});
  }

  const std::vector<Neighbours> answers = solve_analogies(matrix_, among, asked, kAnswersTried, threads, progress);
  for (size_t i = 0; i < asked.size(); ++i) {
    std::optional<uint32_t> answer;
    for (const Neighbour& neighbour : answers[i]) {
      answer = index_.find(folded_.word(neighbour.row));
      if (answer != asked[i].a && answer != asked[i].b && answer != asked[i].c) break;
    }
    if (answer == expected[i].row) ++scores.sections[expected[i].section].correct;
  }
  scores.total = {set.name, set.questions.size(), asked.size(), 0};
  for (const AnalogyScore& section : scores.sections) scores.total.correct += section.correct;
  return scores;
}

PairScore Evaluator::score(const PairSet& set, uint32_t among) const {
  std::vector<double> judged;
  std::vector<double> cosines;
  for (const WordPair& pair : set.pairs) {
    const auto first = find(pair.first, among);
    const auto second = find(pair.second, among);
    if (!first || !second) continue;
    judged.push_back(pair.score);
    cosines.push_back(cosine(matrix_.row(*first), matrix_.row(*second)));
  }
  return {set.name,
          set.pairs.size(),
          judged.size(),
          spearman(judged, cosines),
          pearson(judged, cosines),
          set.malformed_lines.size()};
}

}  // namespace shardvec
