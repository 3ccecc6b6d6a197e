#include "sheet.hpp"

#include "vectors/vector_format.hpp"
#include "vectors/word_sets.hpp"

namespace shardvec {
namespace {

constexpr size_t kMostTitleRows = 6;

std::vector<SheetRow> split_rows(std::string_view text, char separator, std::string_view comment, Cells& last_comment) {
  std::vector<SheetRow> rows;
  for (size_t number = 1; !text.empty(); ++number) {
    const std::string_view line = take_line(text);
    if (!comment.empty() && (line.starts_with(comment) || trim_gaps(line) == "#")) {
      if (rows.empty()) last_comment = split_cells(line.substr(1), separator);
      continue;
    }
    // Excel's note of the separator, and the fence around text copied from a page.
    if ((number == 1 && line.starts_with("sep=")) || line.starts_with("```")) continue;
    Cells cells = split_cells(line, separator);
    if (separator == ',' || separator == ';') {
      for (std::string& cell : cells) cell = std::string(csv_word(cell));
    }
    if (!cells.empty()) rows.push_back({number, std::move(cells)});
  }
  return rows;
}

}  // namespace

Sheet::Sheet(std::string_view text, std::string_view separators, std::string_view comment,
             const std::function<bool(const Cells&)>& fits) {
  size_t most = 0;
  for (const char tried : separators) {
    const std::vector<SheetRow> split = split_rows(text, tried, comment, last_comment);
    const size_t fitting = std::ranges::count_if(split, fits, &SheetRow::cells);
    if (fitting > most || most == 0) separator = tried;
    most = std::max(most, fitting);
    if (2 * fitting > split.size()) break;
  }
  rows = split_rows(text, separator, comment, last_comment);
}

void Sheet::take_header(size_t row) {
  header = std::move(rows[row].cells);
  rows.erase(rows.begin(), rows.begin() + static_cast<ptrdiff_t>(row) + 1);
}

std::optional<size_t> Sheet::find_header(const std::function<bool(std::string_view)>& is_heading) {
  for (size_t row = 0; row < std::min(rows.size(), kMostTitleRows); ++row) {
    const size_t column = std::ranges::find_if(rows[row].cells, is_heading) - rows[row].cells.begin();
    if (column == rows[row].cells.size()) continue;
    take_header(row);
    return column;
  }
  return std::nullopt;
}

bool Sheet::has_ids(size_t word_columns) const {
  // pandas and R write them under an empty heading, and then the words may be numbers too.
  const Cells& top = header.empty() && !rows.empty() ? rows.front().cells : header;
  if (top.size() > word_columns &&
      (top[0].empty() || (ascii_lower(top[0]) == "id" && !rows.empty() && is_digits(rows.back()[0]))))
    return true;
  const auto is_word = [](std::string_view cell) { return !parse_decimal(cell); };
  const auto is_id = [](std::string_view cell) { return is_digits(cell.substr(0, cell.size() - cell.ends_with('.'))); };
  const size_t wide = std::ranges::count_if(rows, [&](const SheetRow& row) {
    return is_id(row[0]) && row.cells.size() > word_columns && is_word(row[1]) && is_word(row[word_columns]);
  });
  return 2 * wide > rows.size();
}

bool is_numbered_heading(std::string_view heading, char number) {
  const std::string key = heading_key(heading);
  return key.ends_with(number) && is_word_heading(key.substr(0, key.size() - 1));
}

std::vector<std::string> parse_word_column(std::string_view text, std::string_view separators) {
  Sheet sheet(text, separators, "", [](const Cells& cells) { return cells.size() > 1; });
  // In a single column, `word` may be one of the words, except at the top.
  std::optional<size_t> column;
  if (sheet.rows.size() > 1 && is_word_heading(sheet.rows[0][0])) {
    sheet.take_header(0);
    column = 0;
  } else if (sheet.rows.size() > 1 && sheet.rows.back().cells.size() > 1) {
    column = sheet.find_header(is_word_heading);
  }
  if (!column && sheet.has_ids(1)) {
    if (!sheet.rows.empty() && (sheet.rows[0][0].empty() || !is_digit(sheet.rows[0][0][0]))) sheet.take_header(0);
    column = 1;
  }
  std::vector<std::string> words;
  for (const SheetRow& row : sheet.rows) {
    if (const std::string_view word = row[column.value_or(0)]; !word.empty()) words.emplace_back(word);
  }
  return words;
}

}  // namespace shardvec
