// Neighbours, analogies and cosines for batches of words as people type them. A batch is a flat list of words, one
// query after another. Unknown words get a warning, and are listed in the result.
#pragma once

#include "report/result.hpp"
#include "settings/options.hpp"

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
  uint32_t row;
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

// Throws a UsageError unless the words make whole queries.
void require_whole_queries(QueryKind kind, size_t words);
// The rows must have length 1. A query with an unknown word is left out.
Result answer_queries(const WordSpace& space, QueryKind kind, std::span<const std::string> words,
                      const QuerySettings& settings, const Hooks& hooks);
// A pair with an unknown word keeps its row.
Result pair_cosines(const WordSpace& space, std::span<const std::string> words, const Hooks& hooks);

}  // namespace shardvec
