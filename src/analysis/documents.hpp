// A vector, or a place on an axis, for every record of a pack. Rows are handed on as they are made.
#pragma once

#include "analysis/items/induction.hpp"
#include "corpus_tools/selection.hpp"
#include "report/result.hpp"
#include "text/text_files.hpp"

namespace shardvec {

struct DocumentSettings {
  SHARDVEC_SETTING(std::string, poles, "", "Pairs of opposites, one pair a line", takes("PAIRS"));
  SHARDVEC_SETTING(std::string, corpus, "", "The documents", takes("PACK"));
  SHARDVEC_GROUP(DocumentChoice, documents);
  SHARDVEC_GROUP(ListEncoding, lists);
  SHARDVEC_THREADS();
};

struct ScoredDocument {
  const RecordReader& record;
  uint64_t tokens;
  uint64_t known;                  // those that have a vector
  std::span<const float> figures;  // NaN where there is none
};

class DocumentScorer {
 public:
  // With poles, here or in the settings, it gives places, and otherwise vectors. Several runs are averaged first.
  DocumentScorer(const Runs& runs, const DocumentSettings& settings, std::vector<std::string> poles, Hooks hooks);

  // "document" and the kept fields; and then, after "tokens" and "known", "place" and "se", or "d1" and so on.
  const std::vector<std::string>& record_columns() const { return record_columns_; }
  const std::vector<std::string>& figures() const { return figures_; }
  uint64_t rows() const { return pack_.records(); }
  // Once they have been scored, it has their counts and shows the first few.
  const Result& result() const { return *result_; }

  // Call one of the three, once. Both writers give every row, a piece at a time.
  using Visit = std::function<void(const ScoredDocument&)>;
  using Write = std::function<void(std::string_view)>;
  void score(const Visit& visit);
  void write_csv(const Write& write, const Visit& visit = {});
  // The result's JSON, with the rows as "documents".
  void write_json(const Write& write);

 private:
  Json json_of(const ScoredDocument& document, bool with_figures) const;

  Hooks hooks_;
  unsigned threads_;
  Pack pack_;
  std::optional<WordSpace> space_;
  std::vector<ContextWord> words_;
  std::vector<double> places_;  // by symbol; empty for vectors
  std::vector<std::string> figures_;
  std::vector<std::string> record_columns_;
  std::optional<Result> result_;
};

}  // namespace shardvec
