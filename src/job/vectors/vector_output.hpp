// Where a command's vectors go, with their record. Opened before long work, and written after it.
#pragma once

#include "analysis/documents.hpp"
#include "analysis/items/items.hpp"
#include "vectors/vector_writer.hpp"

namespace shardvec {

struct VectorTarget {
  std::string path = {};
  SHARDVEC_SETTING(std::optional<VectorFormat>, format, std::nullopt, "The output's format",
                   one_of(vector_format_names()).default_is("by the output's ending"));
  SHARDVEC_SETTING(std::string, report, "", "Write the record of how the output was made as JSON too");
};

class VectorOutput {
 public:
  // An empty path means no such file. A CSV `of_items` has their evidence too.
  VectorOutput(const VectorTarget& target, Hooks hooks, bool of_items = false);

  // Call one of these, once. An item without a vector gets empty cells or NaN, and is left out of a model.
  void write(const Vectors& vectors, unsigned threads);
  void write(ItemVectors items, const Step& step, unsigned threads);
  // Only CSV has the fields, and is written as it comes. In other formats a row's word is its document's number.
  void write(DocumentScorer& documents, unsigned threads);

 private:
  std::string path_;
  Hooks hooks_;
  std::optional<VectorWriter> writer_;
  std::optional<AtomicFile> table_;
  std::optional<AtomicFile> report_;
};

}  // namespace shardvec
