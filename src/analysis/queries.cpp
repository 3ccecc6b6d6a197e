#include "analysis/queries.hpp"

#include <algorithm>
#include <cmath>

#include "analysis/items/items.hpp"
#include "core/error.hpp"
#include "text/spelling/normalize.hpp"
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

void list_unknown(Result& result, const WordSpace& space, std::span<const std::string> words, const Hooks& hooks) {
  result.json["unknown"] = json_of(space.report_unknown(words, hooks));
  result.json["composed"] = space.composed_among(words);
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

Result answer_queries(const WordSpace& space, QueryKind kind, std::span<const std::string> words,
                      const QuerySettings& settings, const Hooks& hooks) {
  require_whole_queries(kind, words.size());
  const std::vector<std::string> headings = query_headings(kind);
  const size_t width = headings.size();
  Json answers = Json::array();
  std::vector<Query> queries;
  std::vector<std::string> phrases;
  std::vector<std::string> plain;
  for (size_t first = 0; first < words.size(); first += width) {
    const std::span<const std::string> typed = words.subspan(first, width);
    const std::optional<Query> phrase = width == 1 ? phrase_query(space, typed[0]) : std::nullopt;
    std::ranges::copy(typed, std::back_inserter(phrase ? phrases : plain));
    const std::optional<Query> query = phrase ? phrase : word_query(space, typed);
    if (!query) continue;
    Json& answer = answers.emplace_back();
    for (size_t i = 0; i < width; ++i) answer[headings[i]] = phrase ? typed[i] : query->left_out[i];
    queries.push_back(*query);
  }
  if (!phrases.empty())
    hooks.say(Level::warning,
              "phrases answered by the mean of their words, as {} has no vector for them: {}, first '{}'; `embed "
              "⟦corpus⟧` also uses a phrase's own contexts",
              space.name(), phrases.size(), phrases.front());
  const bool is_analogy = kind == QueryKind::analogy;
  Result result(is_analogy ? "analogy" : "similar", "Nearest words", Runs::of(space),
                {{is_analogy ? fmt::format("Analogies were completed by the words nearest in cosine to b - a + c ({}).",
                                           cite("mikolov2013a"))
                             : "A word's neighbours were the words nearest to it in cosine."}});
  list_unknown(result, space, plain, hooks);
  const auto found = nearest_words(space.words(), space.matrix(), queries, settings, hooks.progress);
  for (size_t at = 0; at < found.size(); ++at) {
    Json& nearest = answers[at]["neighbours"] = Json::array();
    for (const NearWord& near : found[at]) nearest.push_back({{"word", near.word}, {"cosine", near.cosine}});
  }
  ResultColumns columns;
  for (const std::string& heading : headings) columns.emplace_back(heading, "../" + heading);
  columns.insert(columns.end(), {{"rank", "#"}, {"neighbour", "word"}, "cosine"});
  result.main_table = {answers, columns, "neighbours"};
  result.found_nothing = answers.empty();
  result.json["results"] = std::move(answers);
  return result;
}

Result pair_cosines(const WordSpace& space, std::span<const std::string> words, const Hooks& hooks) {
  Result result("cosine", "Cosines of pairs", Runs::of(space),
                {{"The similarity of two words was the cosine of their vectors."}});
  list_unknown(result, space, words, hooks);
  result.found_nothing = true;
  Json& pairs = result.json["pairs"] = Json::array();
  for (size_t i = 0; i + 1 < words.size(); i += 2) {
    const double value = space.cosine(words[i], words[i + 1]);
    pairs.push_back({{"word1", words[i]}, {"word2", words[i + 1]}, {"cosine", value}});
    if (!std::isnan(value)) result.found_nothing = false;
  }
  result.main_table = {pairs, {"word1", "word2", "cosine"}};
  return result;
}

}  // namespace shardvec
