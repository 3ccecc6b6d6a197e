// Vectors as a table, as shardvec, pandas, R and spreadsheets save one: a word and its values in each row.
#include <algorithm>

#include "fields.hpp"
#include "vector_layout.hpp"

namespace shardvec {
namespace {

bool is_value(const std::string& cell) { return parse_decimal(cell).has_value(); }
bool is_fraction(const std::string& cell) { return is_value(cell) && !is_digits(cell); }

// pandas heads its columns 0, 1, 2...
bool counts_columns(const Cells& cells) {
  const size_t first = cells.size() > 2 && !is_digits(cells[1]) ? 2 : 1;
  if (cells.size() <= first) return false;
  const size_t from = cells[first] == "0" ? 0 : 1;
  for (size_t column = first; column < cells.size(); ++column) {
    if (cells[column] != std::to_string(from + column - first)) return false;
  }
  return cells[0].empty() || is_word_heading(cells[first - 1]) || cells.size() > first + 3;
}

// The columns headed d1, d2... if there are any, so that others may be added and their order changed.
std::vector<size_t> headed_dimensions(const Cells& header) {
  std::vector<size_t> columns;
  for (size_t column = 0; column < header.size(); ++column) {
    const std::string key = heading_key(header[column]);
    if (key.starts_with('d') && is_digits(key.substr(1))) columns.push_back(column);
  }
  std::ranges::sort(columns, {},
                    [&](size_t column) { return parse_number<size_t>(heading_key(header[column]).substr(1)); });
  return columns;
}

std::optional<VectorLayout> layout_of_row(const Cells& row, const Cells& header) {
  VectorLayout layout{.format = VectorFormat::csv, .allows_decimal_commas = true};
  layout.columns = std::max(row.size(), header.size());
  if (const auto heading = std::ranges::find_if(header, is_word_heading); heading != header.end()) {
    layout.word_column = heading - header.begin();
  } else if (row.size() > 2 && is_digits(row[0]) && !is_value(row[1])) {
    layout.word_column = 1;
  }
  layout.value_columns = headed_dimensions(header);
  if (std::ranges::count(layout.value_columns, layout.word_column) > 0) return std::nullopt;
  if (layout.value_columns.empty()) {
    // A column before the words numbers the rows.
    for (size_t column = layout.word_column + 1; column < layout.columns; ++column)
      layout.value_columns.push_back(column);
    const auto has_value = [&](size_t column) { return column < row.size() && is_value(row[column]); };
    if (!std::ranges::all_of(layout.value_columns, has_value)) return std::nullopt;
  }
  layout.dim = layout.value_columns.size();
  // Without a header, `cat 0,5` is GloVe with a decimal comma.
  return layout.dim >= (header.empty() ? 2U : 1U) && layout.dim <= kMaxVectorDim ? std::optional(layout) : std::nullopt;
}

std::optional<VectorLayout> layout_with(std::string_view start, char separator) {
  Cells header;
  std::string_view rest = start;
  for (size_t line = 0; line < kLayoutLines && !rest.empty(); ++line) {
    const size_t offset = start.size() - rest.size();
    const std::string_view text = take_line(rest);
    const Cells cells = split_cells(text, separator);
    const bool has_values = cells.size() > 1 && std::ranges::any_of(cells, is_value);
    // A damaged first row must not pass for one more title.
    const bool is_settled = std::ranges::any_of(header, is_word_heading) && !headed_dimensions(header).empty();
    const bool is_cut = !header.empty() && std::ranges::count(text, '"') % 2 == 1;
    if ((is_settled && !cells.empty()) || is_cut || (has_values && !(header.empty() && counts_columns(cells)))) {
      std::optional<VectorLayout> layout = layout_of_row(cells, header);
      // With tabs and no header it is GloVe, whose words are never quoted.
      if (layout && (separator != '\t' || !header.empty())) {
        layout->separator = separator;
        layout->header_bytes = offset;
        return layout;
      }
      if (!header.empty() || separator == '\t' || std::ranges::any_of(cells, is_fraction)) return std::nullopt;
    }
    // Above the header there may be a title, but never a row of another format.
    if (const Cells fields = split_words(cells.empty() ? "" : cells.back());
        fields.size() > 1 && is_fraction(fields.back())) {
      return std::nullopt;
    }
    if (cells.size() > 1 && cells.size() >= header.size()) header = cells;
  }
  return std::nullopt;
}

}  // namespace

std::optional<VectorLayout> table_layout(std::string_view start) {
  // GloVe's first word may hold a separator, but its values are set apart by spaces alone.
  std::string_view rest = start;
  const std::string_view first_line = take_line(rest);
  const Cells fields = split_words(first_line);
  const bool is_spaced_row = fields.size() > 1 && std::all_of(fields.begin() + 1, fields.end(), is_value) &&
                             (fields.size() > 2 || is_fraction(fields[1]));
  if (is_spaced_row && first_line.find('\t') == kNowhere) return std::nullopt;
  for (const char separator : {'\t', ';', ','}) {
    if (std::optional<VectorLayout> layout = layout_with(start, separator)) return layout;
  }
  return std::nullopt;
}

}  // namespace shardvec
