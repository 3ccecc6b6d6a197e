#include "job/vectors/vector_output.hpp"

#include <cmath>

#include "analysis/embed.hpp"
#include "core/text.hpp"

namespace shardvec {

VectorOutput::VectorOutput(const VectorTarget& target, Hooks hooks, bool of_items)
    : path_(target.path), hooks_(std::move(hooks)) {
  const VectorFormat format =
      vector_format_for(path_, of_items && path_ == "-" ? target.format.value_or(VectorFormat::csv) : target.format);
  if (of_items && format == VectorFormat::csv) {
    table_.emplace(path_);
  } else if (!path_.empty()) {
    writer_.emplace(path_, format).has_missing_rows = of_items;
  }
  if (!target.report.empty()) report_.emplace(target.report);
}

void VectorOutput::write(const Vectors& vectors, unsigned threads) {
  if (writer_) {
    writer_->write(vectors, threads, hooks_);
    const std::vector<Path> paths = vector_file_paths(path_, writer_->format());
    hooks_.say(Level::info, "wrote {} words of {} dimensions to {}{}", format_count(vectors.words.size()),
               vectors.matrix.dim(), path_, paths.size() > 1 ? " and " + paths[1].string() : "");
  }
  if (!report_) return;
  report_->write(json_text(parse_record(vectors.provenance.record)));
  report_->commit();
}

void VectorOutput::write(ItemVectors items, const Step& step, unsigned threads) {
  if (table_) {
    write_item_csv(items, [&](std::string_view text) { table_->write(text); });
    table_->commit();
  }
  Vectors vectors{{}, std::move(items.matrix)};
  // No format can hold an empty word.
  for (const ItemEvidence& item : items.evidence) vectors.words.add(item.item.empty() ? "<blank>" : item.item);
  const WordIndex index(vectors.words);
  if (writer_ && writer_->format() >= VectorFormat::fasttext)
    keep_rows(vectors, [&](uint32_t row) {
      return items.evidence[row].has_vector() && index.find(vectors.words.word(row)) == row;
    });
  vectors.add_step(step);
  for (uint32_t row = 0; row < vectors.words.size(); ++row) {
    if (!has_vector(vectors.matrix.row(row))) std::ranges::fill(vectors.matrix.row(row), std::nanf(""));
  }
  write(vectors, threads);
}

void VectorOutput::write(DocumentScorer& documents, unsigned threads) {
  ItemVectors rows{{}, Matrix(table_ ? 0 : documents.rows(), documents.figures().size())};
  if (table_) {
    documents.write_csv([&](std::string_view text) { table_->write(text); });
    table_->commit();
    table_.reset();
  } else {
    documents.score([&](const ScoredDocument& document) {
      if (document.known > 0) std::ranges::copy(document.figures, rows.matrix.row(rows.evidence.size()).begin());
      rows.evidence.push_back({.item = std::to_string(document.record.number()), .has_contexts = document.known > 0});
    });
  }
  write(std::move(rows), documents.result().step(false), threads);
}

}  // namespace shardvec
