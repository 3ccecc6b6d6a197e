#include "analysis/queries.hpp"

#include <algorithm>
#include <cmath>

#include "analysis/items.hpp"
#include "core/error.hpp"
#include "core/json.hpp"
#include "vectors/item_words.hpp"
#include "vectors/search.hpp"

namespace shardvec {
namespace {

std::vector<Neighbours> search_for(const Matrix& matrix, QueryKind kind, std::span<const uint32_t> rows,
                                   const QuerySettings& settings, const ProgressCallback& progress) {
  const size_t among = settings.among.value_or(UINT32_MAX);
  if (kind == QueryKind::neighbours)
    return neighbours_of(matrix, among, rows, settings.top, settings.threads, progress);
  std::vector<Analogy> analogies;
  for (size_t i = 0; i < rows.size(); i += 3) analogies.push_back({rows[i], rows[i + 1], rows[i + 2]});
  return solve_analogies(matrix, among, analogies, settings.top, settings.threads, progress);
}

// Gives each answer the words nearest to its target, apart from its own.
void find_nearest(const WordSpace& space, const Matrix& targets, std::span<const std::vector<std::string>> own_words,
                  const QuerySettings& settings, const Hooks& hooks, std::span<Answer> answers) {
  if (answers.empty()) return;
  const size_t longest = std::ranges::max(own_words, {}, &std::vector<std::string>::size).size();
  const std::vector<Neighbours> found = nearest_rows(space.matrix(), settings.among.value_or(UINT32_MAX), targets,
                                                     settings.top + longest, settings.threads, hooks.progress);
  for (size_t i = 0; i < answers.size(); ++i) {
    for (const auto [row, score] : found[i]) {
      const bool is_own = std::ranges::count(own_words[i], space.word(row)) > 0;
      if (!is_own && answers[i].nearest.size() < settings.top) answers[i].nearest.push_back({space.word(row), score});
    }
  }
}

// Answers each phrase that has no vector of its own, but all of whose words have one, by their mean.
std::vector<Answer> answer_phrases(const WordSpace& space, std::span<const std::string> queries,
                                   const QuerySettings& settings, const Hooks& hooks) {
  std::vector<Answer> answers;
  std::vector<std::string> phrases;
  std::vector<std::vector<std::string>> own_words;
  for (size_t query = 0; query < queries.size(); ++query) {
    if (queries[query].find(' ') == std::string::npos || space.find(queries[query])) continue;
    const std::vector<std::string> words = words_of_item(queries[query], space.index());
    const auto is_known = [&](const std::string& word) { return space.find_exactly(word).has_value(); };
    if (words.size() < 2 || !std::ranges::all_of(words, is_known)) continue;
    answers.push_back({query, {queries[query]}, {}});
    phrases.push_back(queries[query]);
    own_words.push_back(words);
  }
  if (answers.empty()) return answers;
  hooks.say(Level::warning,
            "phrases answered by the mean of their words, as {} has no vector for them: {}, first '{}'; `embed "
            "--corpus` also uses a phrase's own contexts",
            space.name(), phrases.size(), phrases.front());
  find_nearest(space, vectors_from_words(space, phrases).matrix, own_words, settings, hooks, answers);
  return answers;
}

// Answers the queries that have a composed word, and no word without a vector.
std::vector<Answer> answer_composed(const WordSpace& space, size_t width, std::span<const std::string> words,
                                    const QuerySettings& settings, const Hooks& hooks) {
  std::vector<Answer> answers;
  Matrix targets(words.size() / width, space.matrix().dim());
  for (size_t first = 0; first < words.size(); first += width) {
    const std::span<const std::string> query = words.subspan(first, width);
    if (space.composed_among(query).empty() ||
        !std::ranges::all_of(query, [&](const std::string& word) { return space.vector_of(word).has_value(); }))
      continue;
    const std::span<float> target = targets.row(answers.size());
    Answer& answer = answers.emplace_back(Answer{first / width, {}, {}});
    for (const std::string& word : query) {
      Subwords::Composed found = space.vector_of(word).value();
      normalize(found.values);
      // An analogy asks for b - a + c.
      add_scaled(target, found.values.data(), width > 1 && answer.words.empty() ? -1.0F : 1.0F);
      answer.words.push_back(found.word);
    }
    normalize(target);
  }
  targets.keep_first(answers.size());
  std::vector<std::vector<std::string>> own_words;
  for (const Answer& answer : answers) own_words.push_back(answer.words);
  find_nearest(space, targets, own_words, settings, hooks, answers);
  return answers;
}

}  // namespace

std::vector<std::string> query_headings(QueryKind kind) {
  if (kind == QueryKind::neighbours) return {"word"};
  return {"a", "b", "c"};
}

void require_whole_queries(QueryKind kind, size_t words) {
  const size_t width = query_headings(kind).size();
  if (words % width != 0) fail<UsageError>("a query is {} words, but {} were given", width, words);
}

Answers answer_queries(const WordSpace& space, QueryKind kind, std::span<const std::string> words,
                       const QuerySettings& settings, const Hooks& hooks) {
  require_whole_queries(kind, words.size());
  const size_t width = query_headings(kind).size();
  std::vector<Answer> phrases;
  if (kind == QueryKind::neighbours) phrases = answer_phrases(space, words, settings, hooks);
  std::vector<std::string> plain;
  for (size_t query = 0, next = 0; query < words.size(); ++query) {
    if (next < phrases.size() && phrases[next].query == query) {
      ++next;
    } else {
      plain.push_back(words[query]);
    }
  }
  Answers answers{kind, {}, space.report_unknown(plain, hooks), space.composed_among(plain)};
  std::vector<uint32_t> rows;
  for (size_t first = 0; first < words.size(); first += width) {
    Answer answer{first / width, {}, {}};
    for (const std::string& word : words.subspan(first, width)) {
      if (const std::optional<uint32_t> row = space.find(word)) {
        rows.push_back(*row);
        answer.words.push_back(space.word(*row));
      }
    }
    if (answer.words.size() == width) answers.answered.push_back(std::move(answer));
    rows.resize(answers.answered.size() * width);
  }
  const std::vector<Neighbours> found = search_for(space.matrix(), kind, rows, settings, hooks.progress);
  for (size_t query = 0; query < found.size(); ++query) {
    for (const auto [row, score] : found[query]) answers.answered[query].nearest.push_back({space.word(row), score});
  }
  answers.answered.insert(answers.answered.end(), phrases.begin(), phrases.end());
  if (!answers.composed.empty())
    std::ranges::move(answer_composed(space, width, words, settings, hooks), std::back_inserter(answers.answered));
  std::ranges::sort(answers.answered, {}, &Answer::query);
  return answers;
}

Json json_of(const Answers& answers) {
  const std::vector<std::string> headings = query_headings(answers.kind);
  Json results = Json::array();
  for (const Answer& answer : answers.answered) {
    Json& result = results.emplace_back();
    for (size_t i = 0; i < headings.size(); ++i) result[headings[i]] = answer.words[i];
    Json& nearest = result["neighbours"] = Json::array();
    for (const NearWord& near : answer.nearest) nearest.push_back({{"word", near.word}, {"cosine", near.cosine}});
  }
  return {{"results", std::move(results)}, {"unknown", json_of(answers.unknown)}, {"composed", answers.composed}};
}

ResultTable table_of(const Answers& answers) {
  std::vector<std::string> headings = query_headings(answers.kind);
  headings.insert(headings.end(), {"rank", "neighbour", "cosine"});
  ResultTable table(headings);
  for (const Answer& answer : answers.answered) {
    uint64_t rank = 0;
    for (const NearWord& near : answer.nearest) {
      std::vector<ResultTable::Cell> cells(answer.words.begin(), answer.words.end());
      cells.insert(cells.end(), {++rank, near.word, double{near.cosine}});
      table.add(std::move(cells));
    }
  }
  return table;
}

Cosines pair_cosines(const WordSpace& space, std::span<const std::string> words, const Hooks& hooks) {
  Cosines cosines{{}, 0, space.report_unknown(words, hooks), space.composed_among(words)};
  for (size_t i = 0; i + 1 < words.size(); i += 2) {
    cosines.pairs.push_back({words[i], words[i + 1], space.cosine(words[i], words[i + 1])});
    if (!std::isnan(cosines.pairs.back().cosine)) ++cosines.known;
  }
  return cosines;
}

Json json_of(const Cosines& cosines) {
  Json pairs = Json::array();
  for (const auto& [first, second, value] : cosines.pairs) {
    pairs.push_back({{"word1", first}, {"word2", second}, {"cosine", value}});
  }
  return {{"pairs", std::move(pairs)}, {"unknown", json_of(cosines.unknown)}, {"composed", cosines.composed}};
}

ResultTable table_of(const Cosines& cosines) {
  ResultTable table({"word1", "word2", "cosine"});
  for (const auto& [first, second, value] : cosines.pairs) table.add({first, second, value});
  return table;
}

}  // namespace shardvec
