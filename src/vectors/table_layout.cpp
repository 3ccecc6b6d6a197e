// Vectors as a table, as shardvec, pandas, R and spreadsheets save one: a word and its values in each row.
#include <map>

#include "text/strings.hpp"
#include "text/tables/layout.hpp"
#include "vector_layout.hpp"

namespace shardvec {
namespace {

// The largest set of columns headed alike, as d1, d2... or 0, 1..., in that order. Others may then be added.
std::vector<size_t> numbered_columns(const Cells& header) {
  std::map<std::string, std::map<uint32_t, size_t>> stems;
  for (size_t column = 0; column < header.size(); ++column) {
    const std::string key = heading_key(header[column]);
    const size_t digits = key.find_last_not_of("0123456789") + 1;
    if (const auto number = parse_number<uint32_t>(key.substr(digits))) stems[key.substr(0, digits)][*number] = column;
  }
  std::vector<size_t> columns;
  for (const auto& [stem, numbered] : stems) {
    if (numbered.size() <= std::max<size_t>(columns.size(), stem == "d" ? 0 : 1)) continue;
    columns.clear();
    for (const auto& [number, column] : numbered) columns.push_back(column);
  }
  return columns;
}

std::optional<size_t> word_column(const TableLayout& table, const Cells& headings, const std::string& name) {
  for (const std::string& heading : headings) {
    if (const std::optional<size_t> column = table.find_column(heading, name)) return column;
  }
  const std::vector<size_t> texts = table.columns_of_text();
  // A column before the words numbers the rows. The words may be numbers too.
  return texts.size() > 1 ? std::nullopt : std::optional(texts.empty() ? 0 : texts[0]);
}

}  // namespace

std::optional<VectorLayout> table_layout(std::string_view start, const std::string& name) {
  // GloVe's first word may hold a separator, but its values are set apart by spaces alone. R would quote every word.
  const std::string_view first_line = start.substr(0, start.find('\n'));
  const Cells fields = split_fields(first_line);
  const bool is_spaced_row = fields.size() > 1 && std::all_of(fields.begin() + 1, fields.end(), parse_decimal) &&
                             (fields.size() > 2 || !is_digits(fields[1])) && first_line.find('\t') == kNowhere;
  const bool quotes_words = std::ranges::all_of(
      split_lines(start.substr(0, start.rfind('\n'))),
      [](const std::string& line) { return line.starts_with('"') && line.find("\" ", 2) != kNowhere; });
  if (is_spaced_row && !quotes_words) return std::nullopt;

  const Cells headings = split_fields("word words term terms token tokens item items");
  const TableLayout table =
      find_layout(start, {.usual = headings, .is_table = true, .allows_spaces = true, .is_ragged = true});
  const bool has_header = !table.header.empty();
  if (table.kinds.empty()) return std::nullopt;
  if (!has_header && !quotes_words && is_blank(table.dialect.separator)) return std::nullopt;
  const std::optional<size_t> words = word_column(table, headings, name);
  if (!words || (table.kinds[*words] == ColumnKind::blank && table.columns_of_numbers().size() > 1))
    return std::nullopt;
  VectorLayout layout{.format = VectorFormat::csv,
                      .header_bytes = table.heading_bytes,
                      .allows_decimal_commas = true,
                      .dialect = table.dialect,
                      .columns = has_header ? table.header.size() : table.kinds.size(),
                      .word_column = *words,
                      .value_columns = numbered_columns(table.header)};
  if (std::ranges::count(layout.value_columns, *words) > 0) {
    // R heads a first column of words V1.
    if (table.kinds[*words] < ColumnKind::word) return std::nullopt;
    std::erase(layout.value_columns, *words);
  }
  if (layout.value_columns.empty()) {
    for (size_t column = *words + 1; column < layout.columns; ++column) layout.value_columns.push_back(column);
  }
  const auto holds_text = [&](size_t column) { return table.kinds[column] > ColumnKind::number; };
  layout.dim = layout.value_columns.size();
  // Without a header, `cat 0,5` is GloVe with a decimal comma.
  const bool fits = layout.dim >= (has_header || quotes_words ? 1U : 2U) && layout.dim <= kMaxVectorDim;
  return fits && std::ranges::none_of(layout.value_columns, holds_text) ? std::optional(layout) : std::nullopt;
}

}  // namespace shardvec
