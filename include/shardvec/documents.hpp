// Findings about a pack's documents and their kept fields. The `where` setting chooses among the documents.
#pragma once

#include "shardvec/analysis.hpp"

namespace shardvec::api {

struct GroupUsage {
  std::string group;
  std::uint64_t count;
  std::vector<std::string> nearest;
  std::vector<std::string> telling;
  std::vector<std::string> passages;
};

// The figures are NaN for an item that could not be tested.
struct ComparedItem {
  std::string item;
  double difference;
  double p;
  double q;
  std::vector<GroupUsage> groups;
};

struct Comparison {
  std::vector<ComparedItem> items;
  std::string independent;  // what the test took to be so, such as "491 values of 'source', in 128 bundles"
  Forms forms;
};

// The settings must have `corpus` and `by`. Without items, it ranks the frequent words.
Comparison compare(const WordVectors& vectors, std::span<const std::string> items, const Settings& settings,
                   const Monitor& monitor = {});

// Column by column, with a row for each document of the source, whether or not it has words.
struct DocumentScores {
  std::vector<std::uint64_t> documents;  // their numbers, from 1
  // Each kept field's name and values. A missing value is empty.
  std::vector<std::pair<std::string, std::vector<std::string>>> fields;
  std::vector<std::uint64_t> tokens;
  std::vector<std::uint64_t> known;  // the tokens that have a vector
  std::vector<std::string> figures;  // "place" and "se", or "d1", "d2" and so on
  std::vector<float> values;         // row by row, one for each of the figures; NaN where there is none
  Forms forms;                       // a summary; for an axis, `csv` has every row
};

// The settings must have `corpus`. Several runs are aligned and averaged first.
DocumentScores embed_documents(std::span<const WordVectors> runs, const Settings& settings,
                               const Monitor& monitor = {});
DocumentScores axis_documents(std::span<const WordVectors> runs,
                              const std::vector<std::pair<std::string, std::string>>& poles, const Settings& settings,
                              const Monitor& monitor = {});

}  // namespace shardvec::api
