#include "job/item_output.hpp"

#include "analysis/embed.hpp"
#include "job/output_guards.hpp"

namespace shardvec {

ItemOutput::ItemOutput(const VectorTarget& target, const std::vector<std::string>& inputs, const Hooks& hooks) {
  const std::optional<VectorFormat> format =
      target.path == "-" ? target.format.value_or(VectorFormat::csv) : target.format;
  if (vector_format_for(target.path, format) != VectorFormat::csv) {
    vectors_.emplace(target, inputs, hooks);
    return;
  }
  refuse_as_output(target.path, inputs);
  table_.emplace(target.path);
}

void ItemOutput::write(ItemVectors items, unsigned threads) {
  if (table_) {
    write_item_csv(items, [&](std::string_view text) { table_->write(text); });
    return table_->commit();
  }
  Vectors vectors{{}, std::move(items.matrix)};
  // No format can hold an empty word.
  for (const ItemEvidence& item : items.evidence) {
    if (!item.has_vector()) std::ranges::fill(vectors.matrix.row(vectors.words.size()), std::nanf(""));
    vectors.words.add(item.item.empty() ? "<blank>" : item.item);
  }
  vectors_.value().allow_missing_rows();
  // These two are looked up by word, and have no way to hold a missing one.
  if (vectors_->format() >= VectorFormat::fasttext) {
    const WordIndex index(vectors.words);
    keep_rows(vectors, [&](uint32_t row) {
      return items.evidence[row].has_vector() && index.find(vectors.words.word(row)) == row;
    });
  }
  vectors_.value().write(vectors, threads);
}

}  // namespace shardvec
