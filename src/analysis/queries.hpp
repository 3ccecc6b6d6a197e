// Neighbours, analogies and cosines for batches of words as people type them. A batch is a flat list of words, one
// query after another. Unknown words get a warning, and are listed in the result.
#pragma once

#include "analysis/result_table.hpp"
#include "settings/options.hpp"
#include "vectors/word_space.hpp"

namespace shardvec {

enum class QueryKind { neighbours, analogy };

// One for each word of a query.
std::vector<std::string> query_headings(QueryKind kind);

struct QuerySettings {
  SHARDVEC_SETTING(uint32_t, top, 10, "Answers to list for each query", short_name('k').range(1));
  SHARDVEC_SETTING(std::optional<uint32_t>, among, std::nullopt, "Take answers from the N most frequent words only",
                   range(1).default_is("all"));
  SHARDVEC_THREADS();
};

struct NearWord {
  std::string word;
  float cosine;
};

struct Query {
  // One vector, or the three of an analogy.
  std::vector<std::vector<float>> terms;
  std::vector<std::string> left_out;
};

// The rows must have length 1.
std::vector<std::vector<NearWord>> nearest_words(const Vocabulary& words, const Matrix& rows,
                                                 std::span<const Query> queries, const QuerySettings& settings,
                                                 const ProgressCallback& progress);

struct Answer {
  size_t query;                    // its place in the batch
  std::vector<std::string> words;  // as the vectors spell them
  std::vector<NearWord> nearest;
};

struct Answers {
  QueryKind kind;
  std::vector<Answer> answered;  // a query with an unknown word has none
  std::vector<MissingWord> unknown;
  std::vector<std::string> composed = {};
};

// Throws a UsageError unless the words make whole queries.
void require_whole_queries(QueryKind kind, size_t words);
// The rows must have length 1.
Answers answer_queries(const WordSpace& space, QueryKind kind, std::span<const std::string> words,
                       const QuerySettings& settings, const Hooks& hooks);
Json json_of(const Answers& answers);
ResultTable table_of(const Answers& answers);

struct Cosines {
  struct Pair {
    std::string first;
    std::string second;
    double cosine;  // NaN if a word is unknown
  };

  std::vector<Pair> pairs;
  size_t known = 0;
  std::vector<MissingWord> unknown;
  std::vector<std::string> composed = {};
};

Cosines pair_cosines(const WordSpace& space, std::span<const std::string> words, const Hooks& hooks);
Json json_of(const Cosines& cosines);
ResultTable table_of(const Cosines& cosines);

}  // namespace shardvec
