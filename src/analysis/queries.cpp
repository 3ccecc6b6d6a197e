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

// A phrase without a vector of its own, all of whose words have one, is asked by their mean.
std::optional<Query> phrase_query(const WordSpace& space, const std::string& typed) {
  if (typed.find(' ') == std::string::npos || space.find(typed)) return std::nullopt;
  const std::vector<std::string> words = words_of_item(typed, space.index());
  const auto is_known = [&](const std::string& word) { return space.find_exactly(word).has_value(); };
  if (words.size() < 2 || !std::ranges::all_of(words, is_known)) return std::nullopt;
  const Matrix mean = vectors_from_words(space, {&typed, 1}).matrix;
  return Query{{{mean.row(0).begin(), mean.row(0).end()}}, words};
}

std::optional<Query> word_query(const WordSpace& space, std::span<const std::string> typed) {
  Query query;
  for (const std::string& word : typed) {
    std::optional<Subwords::Composed> found = space.vector_of(word);
    if (!found) return std::nullopt;
    query.terms.push_back(std::move(found->values));
    query.left_out.push_back(std::move(found->word));
  }
  return query;
}

}  // namespace

std::vector<std::vector<NearWord>> nearest_words(const Vocabulary& words, const Matrix& rows,
                                                 std::span<const Query> queries, const QuerySettings& settings,
                                                 const ProgressCallback& progress) {
  std::vector<std::vector<NearWord>> answers(queries.size());
  if (queries.empty()) return answers;
  Matrix targets(queries.size(), rows.dim());
  size_t most_left_out = 0;
  for (size_t at = 0; at < queries.size(); ++at) {
    // An analogy asks for b - a + c.
    float sign = queries[at].terms.size() > 1 ? -1 : 1;
    for (std::vector<float> term : queries[at].terms) {
      normalize(term);
      add_scaled(targets.row(at), term.data(), std::exchange(sign, 1));
    }
    normalize(targets.row(at));
    most_left_out = std::max(most_left_out, queries[at].left_out.size());
  }
  const std::vector<Neighbours> found = nearest_rows(rows, settings.among.value_or(UINT32_MAX), targets,
                                                     settings.top + most_left_out, settings.threads, progress);
  for (size_t at = 0; at < queries.size(); ++at) {
    for (const auto [row, score] : found[at]) {
      if (answers[at].size() < settings.top && std::ranges::count(queries[at].left_out, words.word(row)) == 0)
        answers[at].push_back({std::string(words.word(row)), score});
    }
  }
  return answers;
}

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
  std::vector<Answer> answered;
  std::vector<Query> queries;
  std::vector<std::string> phrases;
  std::vector<std::string> plain;
  for (size_t first = 0; first < words.size(); first += width) {
    const std::span<const std::string> typed = words.subspan(first, width);
    const std::optional<Query> phrase = width == 1 ? phrase_query(space, typed[0]) : std::nullopt;
    std::ranges::copy(typed, std::back_inserter(phrase ? phrases : plain));
    const std::optional<Query> query = phrase ? phrase : word_query(space, typed);
    if (!query) continue;
    answered.push_back({first / width, phrase ? std::vector{typed[0]} : query->left_out, {}});
    queries.push_back(*query);
  }
  if (!phrases.empty())
    hooks.say(Level::warning,
              "phrases answered by the mean of their words, as {} has no vector for them: {}, first '{}'; `embed "
              "--corpus` also uses a phrase's own contexts",
              space.name(), phrases.size(), phrases.front());
  Answers answers{kind, std::move(answered), space.report_unknown(plain, hooks), space.composed_among(plain)};
  auto found = nearest_words(space.words(), space.matrix(), queries, settings, hooks.progress);
  for (size_t at = 0; at < found.size(); ++at) answers.answered[at].nearest = std::move(found[at]);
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
