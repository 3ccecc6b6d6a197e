#include "vectors/item_table.hpp"

#include <fmt/ranges.h>

#include "core/error.hpp"
#include "core/text.hpp"
#include "corpus_tools/normalize.hpp"
#include "corpus_tools/records/csv_row.hpp"
#include "corpus_tools/records/documents.hpp"
#include "vectors/vector_format.hpp"

namespace shardvec {
namespace {

constexpr size_t kRowsSearchedForHeader = 30;

std::string table_heading_key(std::string_view heading) { return spellings_to_try(heading).back(); }

// Spreadsheets pad with no-break spaces too.
std::string_view without_padding(std::string_view cell) {
  constexpr std::string_view kNoBreakSpace = "\xC2\xA0";
  for (size_t before = kNowhere; cell.size() != before;) {
    before = cell.size();
    cell = trim(cell);
    if (cell.starts_with(kNoBreakSpace)) cell.remove_prefix(kNoBreakSpace.size());
    if (cell.ends_with(kNoBreakSpace)) cell.remove_suffix(kNoBreakSpace.size());
  }
  return cell;
}

struct SplitTable {
  std::vector<SheetRow> rows;  // without blank ones
  size_t faulty_line = 0;
};

SplitTable split_table(std::string_view text, char separator, size_t most_rows) {
  SplitTable table;
  CsvRow row;
  for (size_t line = 1; !text.empty() && table.rows.size() < most_rows; line += 1 + count_lines(row.text())) {
    row.take(text, {separator});
    if (!row.fault().empty() && table.faulty_line == 0) table.faulty_line = line;
    Cells cells;
    for (size_t index = 0; index < row.filled_size(); ++index) {
      cells.emplace_back(csv_word(without_padding(row.cell(index))));
    }
    if (!cells.empty()) table.rows.push_back({line, std::move(cells)});
  }
  return table;
}

// Lets a table in memory meet --where by the rules of a corpus's records.
class RowsAsRecords : public RecordFormat {
 public:
  explicit RowsAsRecords(std::function<void(std::string_view, Documents&)> visit) : visit_(std::move(visit)) {}
  size_t whole_records(std::string_view text) const override { return text.size(); }
  void extract(std::string_view text, Documents& documents) const override { visit_(text, documents); }

 private:
  std::function<void(std::string_view, Documents&)> visit_;
};

}  // namespace

ItemTable::ItemTable(const std::string& path, std::string_view text, std::span<const std::string> headings,
                     size_t columns, const std::vector<std::string>& conditions, const Hooks& hooks)
    : path_(path) {
  find_header(text, headings, columns);
  if (!has_header_) return;
  SplitTable table = split_table(text, separator_, kNowhere);
  if (table.faulty_line > 0) {
    fail("{}:{}: a quoted cell is not closed at its end; save the file again as CSV, which doubles inner quotes", path,
         table.faulty_line);
  }
  const auto header = std::ranges::find(table.rows, header_, &SheetRow::cells);
  for (SheetRow& row : std::span(header + 1, table.rows.end())) {
    if (row.cells.size() > header_.size()) {
      fail("{}:{}: the header has {} columns, but this row has {}; name every column, and quote cells that hold '{}'",
           path, row.line, header_.size(), row.cells.size(), separator_);
    }
    if (row.cells != header_) rows_.push_back(std::move(row));
  }
  if (rows_.empty()) fail("{}: has no row under its header; write one item a row", path);
  if (!conditions.empty()) choose_rows(conditions, hooks);
}

void ItemTable::find_header(std::string_view text, std::span<const std::string> headings, size_t columns) {
  std::vector<std::string> keys;
  for (const std::string& heading : headings) keys.push_back(table_heading_key(heading));
  const auto is_wanted = [&](const std::string& cell) { return std::ranges::count(keys, table_heading_key(cell)) > 0; };
  // With \n as the separator, a lone column's cells may hold any of the others.
  for (const char separator : std::string_view("\n\t,;|")) {
    for (const SheetRow& row : split_table(text, separator, kRowsSearchedForHeader).rows) {
      const bool fits = row.cells.size() >= columns && std::ranges::any_of(row.cells, is_wanted);
      if (std::pair(fits, row.cells.size()) > std::pair(has_header_, header_.size())) {
        has_header_ = fits;
        header_ = row.cells;
        separator_ = separator;
      }
      if (fits) break;
    }
  }
}

void ItemTable::choose_rows(const std::vector<std::string>& conditions, const Hooks& hooks) {
  ReadSettings settings;
  settings.filters = conditions;
  const Fields fields(settings);
  std::map<std::string, size_t> columns;
  for (const std::string& field : fields.filter_fields()) columns[field] = column(field, "--where");

  std::vector<SheetRow> chosen;
  const auto visit = [&](std::string_view lines, Documents& documents) {
    for (const SheetRow& row : rows_) {
      const auto values = [&](const std::string& field) { return std::vector{std::string(row[columns.at(field)])}; };
      if (fields.accepts(lines.substr(row.line - 1), documents, values)) chosen.push_back(row);
    }
  };
  // A note tells a record's line by the line ends before it.
  Chunk chunk{0, path_, std::make_shared<RowsAsRecords>(visit), std::string(rows_.back().line, '\n')};
  Notes notes;
  Documents(settings, notes).extract(chunk);
  for (const PackNote& note : notes.list()) {
    hooks.say(note.is_warning ? Level::warning : Level::info, "{}: {}, first at {}", note.description,
              format_count(note.count), note.first);
  }
  if (chosen.empty()) {
    const auto& [field, index] = *columns.begin();
    fail("{}: no row meets --where; values must match exactly, and the first row's {} is '{}'", path_, field,
         excerpt(rows_.front()[index]));
  }
  rows_ = std::move(chosen);
}

std::optional<size_t> ItemTable::find_column(std::string_view heading) const {
  if (!has_header_) return std::nullopt;
  const std::string key = table_heading_key(heading);
  const bool is_exact = std::ranges::count(header_, heading) > 0;
  std::optional<size_t> found;
  for (size_t index = 0; index < header_.size(); ++index) {
    if (is_exact ? header_[index] != heading : table_heading_key(header_[index]) != key) continue;
    if (found) fail("{}: two columns are named '{}'; rename one", path_, heading);
    found = index;
  }
  return found;
}

size_t ItemTable::column(std::string_view heading, std::string_view option) const {
  if (const std::optional<size_t> found = find_column(heading)) return *found;
  std::vector<std::string> shown;
  for (const std::string& cell : header_) shown.push_back(excerpt(cell));
  fail("{}: has no column '{}'; give {} one of its headings, which are [{}]", path_, heading, option,
       fmt::join(shown, ", "));
}

}  // namespace shardvec
