#include "text/tables/sheet.hpp"

#include <fmt/ranges.h>

#include <cmath>

#include "core/error.hpp"
#include "core/text.hpp"
#include "text/strings.hpp"
#include "text/tables/conditions.hpp"

namespace shardvec {
namespace {

// As in 1,234, whose comma may be a decimal point or may set off thousands.
bool may_group_thousands(std::string_view cell) {
  const size_t first = cell.find_first_of("0123456789");
  const size_t comma = cell.find(',');
  return comma > first && comma - first <= 3 && cell[first] != '0' && cell.size() == comma + 4;
}

}  // namespace

bool is_column_number(std::string_view typed) { return is_digits(typed) && typed.size() < 4 && typed[0] != '0'; }

Sheet::Sheet(std::string name, std::string_view text, TableSought sought, Hooks hooks)
    : name_(std::move(name)), hooks_(std::move(hooks)) {
  std::erase_if(sought.named, is_column_number);
  layout_ = find_layout(text, sought);
  if (const size_t line = read_rows(text, sought.is_table); line > 0) {
    const char separator = layout_.dialect.separator;
    if (separator == ',' || separator == ';') {
      fail("{}:{}: a quoted cell is not closed at its end; save the file again as CSV, which doubles inner quotes",
           name_, line);
    }
    // Lists and tab-separated files are often written with no quoting at all.
    sought.has_quotes = false;
    layout_ = find_layout(text, sought);
    read_rows(text, sought.is_table);
  }
  const bool has_header = !layout_.header.empty();
  if (has_header && layout_.dialect.separator == ',') layout_.kinds.resize(layout_.header.size());
  for (const Row& row : rows_) {
    const bool splits_numbers = layout_.dialect.separator == ',';
    if (row.cells.size() <= width() || (sought.is_ragged && !splits_numbers)) continue;
    fail("{}:{}: {} {} columns, but this row has {}; name every column, and quote a cell that holds '{}'{}", name_,
         row.line, has_header ? "the header has" : "most rows have", width(), row.cells.size(),
         layout_.dialect.separator, splits_numbers ? ", as a decimal comma does" : "");
  }
  if (has_header) {
    hooks_.say(layout_.is_header_guessed ? Level::warning : Level::info, "{}: line {} is taken for the header, '{}'",
               name_, 1 + count_lines({text.data(), layout_.header_row.data()}), excerpt(layout_.header_row));
  }
  if (layout_.title_rows > 0) {
    hooks_.say(Level::warning, "{}: lines at the top taken for titles: {}", name_, layout_.title_rows);
  }
  tell_skipped(hooks_, Level::info, name_, "lines left out as comments or repeated headers", skipped_);
  drop_summary_row();
}

size_t Sheet::read_rows(std::string_view text, bool is_table) {
  rows_.clear();
  skipped_.clear();
  const char* const body = text.data() + layout_.heading_bytes;
  const char separator = layout_.dialect.separator;
  TableRow row;
  bool are_quoted = false;
  for (size_t line = 1; !text.empty(); line += 1 + count_lines(row.text())) {
    row.take(text, layout_.dialect);
    if (row.text().data() == layout_.header_row.data() || (row.filled_size() == 0 && !row.is_faulty())) continue;
    if (row.is_comment() || row.text() == layout_.header_row || (line == 1 && row.text().starts_with("sep="))) {
      skipped_.push_back(line);
    } else if (row.text().data() >= body) {
      Cells cells = row.cells();
      // Two stray quotes would make one cell of all the rows between them.
      const auto swallows_rows = [&](const std::string& cell) {
        return is_among({&separator, 1}, {"\t", " "}) && cell.find('\n') != kNowhere &&
               cell.find(separator) != kNowhere;
      };
      // In a plain list, quotes are the items' own, unless every item has them.
      if (rows_.empty()) are_quoted = row.is_quoted(0);
      const bool is_odd =
          separator == '\n' && !is_table && (row.is_quoted(0) != are_quoted || count_lines(row.text()) > 0);
      if (row.is_faulty() || is_odd || std::ranges::any_of(cells, swallows_rows)) return line;
      rows_.push_back({line, std::move(cells)});
    }
  }
  return 0;
}

// A spreadsheet's last rows of sums or means would pass for one more item.
void Sheet::drop_summary_row() {
  constexpr size_t kRowsBeyondChance = 10;
  const auto sums_up = [&](size_t column) {
    double sum = 0;
    double count = 0;
    double largest = 0;
    for (const Row& row : std::span(rows_).first(rows_.size() - 1)) {
      const std::optional<double> value = cell_number(row[column]);
      sum += value.value_or(0);
      count += value ? 1 : 0;
      largest = std::max(largest, std::abs(value.value_or(0)));
    }
    const double last = cell_number(rows_.back()[column]).value_or(std::nan(""));
    const auto is_near = [&](double value) { return std::abs(last - value) <= 0.005 * std::abs(value); };
    const auto label =
        std::ranges::find_if(rows_.back().cells, [](auto& cell) { return !cell.empty() && !cell_number(cell); });
    if (label == rows_.back().cells.end() ? rows_.back()[0].empty() : is_summary_label(*label))
      return is_near(sum) || is_near(sum / count);
    return count >= kRowsBeyondChance && std::abs(sum) > 2 * largest && is_near(sum);
  };
  if (rows_.size() < 3 || std::ranges::none_of(layout_.columns_of_numbers(), sums_up)) return;
  hooks_.say(Level::warning, "{}: line {} is left out, as the total or the mean of the rows above", name_,
             rows_.back().line);
  rows_.pop_back();
}

void tell_skipped(const Hooks& hooks, Level level, std::string_view name, std::string_view what,
                  std::span<const size_t> lines) {
  if (!lines.empty())
    hooks.say(level, "{}: {}: {}, first at line {}", name, what, format_count(lines.size()), lines[0]);
}

size_t Sheet::column(const std::string& heading, std::string_view option) const {
  if (const std::optional<size_t> found = layout_.find_column(heading, name_)) return *found;
  if (is_column_number(heading) && std::stoul(heading) <= width()) return std::stoul(heading) - 1;
  if (layout_.header.empty()) {
    fail("{}: has no header with '{}', and begins '{}'; give {} a heading, or a column's number up to {}", name_,
         heading, rows_.empty() ? "" : excerpt(fmt::format("{}", fmt::join(rows_[0].cells, ", "))), option, width());
  }
  fail("{}: has no column '{}'; give {} one of its headings, which are {}", name_, heading, option,
       layout_.labels(layout_.all_columns()));
}

Cells Sheet::cells_in(size_t column) const {
  Cells cells;
  for (const Row& row : rows_) cells.emplace_back(row[column]);
  return cells;
}

std::vector<double> Sheet::numbers_in(size_t column) const {
  std::vector<double> numbers;
  const Row* with_comma = nullptr;
  bool has_point = false;
  bool has_whole = false;
  bool is_surely_decimal = layout_.dialect.separator == ';';
  for (const Row& row : rows_) {
    const std::string_view cell = row[column];
    numbers.push_back(cell_number(cell).value_or(std::nan("")));
    if (std::isnan(numbers.back())) {
      if (std::ranges::none_of(cell, is_digit) || cell.starts_with('#')) continue;
      fail("{}:{}: '{}' is not a plain number; write one such as -1234.5, or leave the cell empty", name_, row.line,
           excerpt(cell));
    }
    if (cell.find(',') == kNowhere) {
      (cell.find('.') == kNowhere ? has_whole : has_point) = true;
    } else if (!may_group_thousands(cell)) {
      is_surely_decimal = true;
    } else if (with_comma == nullptr) {
      with_comma = &row;
    }
  }
  // A comma is a decimal point, unless the rest of the column casts doubt on that.
  if (with_comma == nullptr || (!has_point && (is_surely_decimal || !has_whole))) return numbers;
  fail("{}:{}: the comma in '{}' could be a decimal point or set off thousands; save the column with points only",
       name_, with_comma->line, (*with_comma)[column]);
}

void Sheet::choose_rows(std::span<const std::string> typed) {
  if (typed.empty() || rows_.empty()) return;
  const Conditions conditions(typed);
  std::vector<size_t> columns;
  for (const std::string& field : conditions.fields()) columns.push_back(column(field, "⟦where⟧"));
  const std::string example(rows_[0][columns[0]]);
  std::vector<size_t> blank;
  std::vector<size_t> unmet;
  std::erase_if(rows_, [&](const Row& row) {
    std::string why;
    const auto verdict = conditions.judge([&](size_t field) { return Cells{std::string(row[columns[field]])}; }, why);
    if (verdict == Conditions::Verdict::doubtful) fail("{}:{}: {}", name_, row.line, why);
    if (verdict != Conditions::Verdict::met)
      (verdict == Conditions::Verdict::blank ? blank : unmet).push_back(row.line);
    return verdict != Conditions::Verdict::met;
  });
  tell_skipped(hooks_, Level::info, name_, "rows left out by ⟦where⟧", unmet);
  tell_skipped(hooks_, Level::warning, name_, "rows left out because ⟦where⟧ finds no value to compare", blank);
  if (!rows_.empty()) return;
  fail("{}: no row meets ⟦where⟧; values must match exactly, and the first row's {} is '{}'", name_,
       conditions.fields()[0], excerpt(example));
}

}  // namespace shardvec
