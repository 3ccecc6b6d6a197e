#include "analysis/queries.hpp"

#include <algorithm>
#include <cmath>

#include <numbers>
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

Matrix targets_of(std::span<const Query> queries, size_t dim) {
  Matrix targets(queries.size(), dim);
  for (size_t at = 0; at < queries.size(); ++at) {
    // An analogy asks for b - a + c.
    float sign = queries[at].terms.size() > 1 ? -1 : 1;
    for (std::vector<float> term : queries[at].terms) {
      normalize(term);
      add_scaled(targets.row(at), term.data(), std::exchange(sign, 1));
    }
    normalize(targets.row(at));
  }
  return targets;
}

std::optional<Spread> spread_of(const WordSpace& space) {
  const size_t resamples = space.provenance().resamples;
  return resamples > 0 ? std::optional(Spread::of_resamples(resamples)) : std::nullopt;
}

// Beside the cosine. Returns whether it has an interval, or needs none.
bool put_interval(Json& row, const Stated& stated) {
  row.update({{"sd", stated.deviation}, {"low", stated.low}, {"high", stated.high}, {"resamples", stated.known}});
  return !std::isnan(stated.low) || std::isnan(stated.centre);
}

void warn_of_no_interval(size_t cosines, const Hooks& hooks) {
  if (cosines > 0)
    hooks.say(Level::warning, "cosines without an interval, as too few resamples have their words: {}", cosines);
}

// What the resamples say of the answers to one query.
struct Steadiness {
  std::vector<Figure> cosines;
  std::vector<double> stays;
  // A half's own answers are nearer there than in the other half, as they were chosen partly for their luck.
  Figure luck;
};

// `ask` gives each query in a resample, without terms if that lacks a word.
std::vector<Steadiness> measure_steadiness(const WordSpace& space, std::span<const std::vector<NearWord>> found,
                                           const std::function<std::vector<Query>(const WordSpace&)>& ask,
                                           const QuerySettings& settings, const ProgressCallback& progress) {
  std::vector<Steadiness> all(found.size());
  for (size_t at = 0; at < found.size(); ++at) {
    for (const NearWord& near : found[at]) all[at].cosines.push_back({{near.cosine}, -1, 1});
    all[at].stays.resize(found[at].size());
  }
  std::vector<std::vector<NearWord>> earlier;
  space.for_each_resample(settings.threads, progress, [&](const WordSpace& half) {
    const std::vector<Query> queries = ask(half);
    const Matrix targets = targets_of(queries, half.matrix().dim());
    auto own = nearest_words(half.words(), half.matrix(), queries, settings, progress);
    for (size_t at = 0; at < found.size(); ++at) {
      const auto cosine_here = [&](const NearWord& near) {
        return cosine(targets.row(at), half.matrix().row(near.row));
      };
      if (queries[at].terms.empty()) own[at].clear();
      for (size_t place = 0; place < found[at].size(); ++place) {
        all[at].cosines[place].add(cosine_here(found[at][place]));
        all[at].stays[place] += static_cast<double>(std::ranges::count(own[at], found[at][place].row, &NearWord::row));
      }
      if (half.resample().value() % 2 == 0) continue;
      for (const NearWord& near : earlier[at]) all[at].luck.add(near.cosine - cosine_here(near));
    }
    earlier = std::move(own);
  });
  return all;
}

// The whole corpus has twice a half's text, so its answers owe less to luck.
void put_steadiness(Json& answers, std::span<const Steadiness> all, const Spread& spread, const Hooks& hooks) {
  size_t lacking = 0;
  for (size_t at = 0; at < all.size(); ++at) {
    const double luck = std::fmax(all[at].luck.mean(), 0) / std::numbers::sqrt2;
    for (size_t place = 0; place < all[at].cosines.size(); ++place) {
      Stated stated = spread.state(all[at].cosines[place]);
      stated.low = std::max(stated.low - luck, -1.0);
      Json& row = answers[at]["neighbours"][place];
      lacking += put_interval(row, stated) ? 0 : 1;
      row["stays"] = stated.known == 0 ? std::nan("") : all[at].stays[place] / static_cast<double>(spread.runs - 1);
    }
  }
  warn_of_no_interval(lacking, hooks);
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
  const Matrix targets = targets_of(queries, rows.dim());
  size_t most_left_out = 0;
  for (const Query& query : queries) most_left_out = std::max(most_left_out, query.left_out.size());
  const std::vector<Neighbours> found = nearest_rows(rows, settings.among.value_or(UINT32_MAX), targets,
                                                     settings.top + most_left_out, settings.threads, progress);
  for (size_t at = 0; at < queries.size(); ++at) {
    for (const auto [row, score] : found[at]) {
      if (answers[at].size() < settings.top && std::ranges::count(queries[at].left_out, words.word(row)) == 0)
        answers[at].push_back({std::string(words.word(row)), score, row});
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
  std::vector<std::span<const std::string>> asked;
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
    asked.push_back(typed);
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
                             : "A word's neighbours were the words nearest to it in cosine."}},
                spread_of(space));
  list_unknown(result, space, plain, hooks);
  const auto found = nearest_words(space.words(), space.matrix(), queries, settings, hooks.progress);
  for (size_t at = 0; at < found.size(); ++at) {
    Json& nearest = answers[at]["neighbours"] = Json::array();
    for (const NearWord& near : found[at]) nearest.push_back({{"word", near.word}, {"cosine", near.cosine}});
  }
  ResultColumns columns;
  for (const std::string& heading : headings) columns.emplace_back(heading, "../" + heading);
  columns.insert(columns.end(), {{"rank", "#"}, {"neighbour", "word"}, "cosine"});
  if (const std::optional<Spread> spread = spread_of(space)) {
    const auto ask = [&](const WordSpace& half) {
      std::vector<Query> again;
      for (size_t at = 0; at < asked.size(); ++at) {
        const bool is_phrase = queries[at].left_out.size() > width;
        again.push_back((is_phrase ? phrase_query(half, asked[at][0]) : word_query(half, asked[at])).value_or(Query()));
      }
      return again;
    };
    put_steadiness(answers, measure_steadiness(space, found, ask, settings, hooks.progress), *spread, hooks);
    columns.insert(columns.end(), {"low", "high", "stays", "resamples"});
  }
  result.main_table = {answers, columns, "neighbours"};
  result.found_nothing = answers.empty();
  result.json["results"] = std::move(answers);
  return result;
}

Result pair_cosines(const WordSpace& space, std::span<const std::string> words, const Hooks& hooks) {
  Result result("cosine", "Cosines of pairs", Runs::of(space),
                {{"The similarity of two words was the cosine of their vectors."}}, spread_of(space));
  list_unknown(result, space, words, hooks);
  result.found_nothing = true;
  Json& pairs = result.json["pairs"] = Json::array();
  std::vector cosines(words.size() / 2, Figure::within(-1, 1));
  const auto measure = [&](const WordSpace& run) {
    for (size_t pair = 0; pair < cosines.size(); ++pair)
      cosines[pair].add(run.cosine(words[2 * pair], words[2 * pair + 1]));
  };
  measure(space);
  space.for_each_resample(1, hooks.progress, measure);
  const std::optional<Spread> spread = spread_of(space);
  size_t lacking = 0;
  for (size_t pair = 0; pair < cosines.size(); ++pair) {
    const double value = cosines[pair].values.front();
    pairs.push_back({{"word1", words[2 * pair]}, {"word2", words[2 * pair + 1]}, {"cosine", value}});
    if (spread && !put_interval(pairs.back(), spread->state(cosines[pair]))) ++lacking;
    if (!std::isnan(value)) result.found_nothing = false;
  }
  warn_of_no_interval(lacking, hooks);
  ResultColumns columns = {"word1", "word2", "cosine"};
  if (spread) columns.insert(columns.end(), {"low", "high", "resamples"});
  result.main_table = {pairs, columns};
  return result;
}

}  // namespace shardvec
