#include "text/tables/layout.hpp"

#include <fmt/ranges.h>

#include <functional>
#include <map>

#include "core/error.hpp"
#include "text/strings.hpp"

namespace shardvec {
namespace {

constexpr size_t kSampleRows = 64;
constexpr size_t kMostTitleRows = 30;

struct SampledRow {
  Cells cells;
  std::string_view text;
  size_t size;  // with the blank cells at its end
  bool follows_blank;
  bool is_comment;
};

// Why a row may be the header, weakest first.
enum class Sign { none, by_content, usual, named };

// As "n/a", "#DIV/0!" and "about 4.5" are, which head no column.
bool may_be_spoilt_number(std::string_view cell) {
  const auto is_fraction = [&](size_t at) {
    return at != kNowhere && at > 0 && is_digits(cell.substr(at + 1, 1)) && is_digit(cell[at - 1]);
  };
  return is_missing_value(cell) || parse_decimal(cell) || (cell.starts_with('#') && cell.ends_with('!')) ||
         is_fraction(cell.find_first_of(".,"));
}

bool has_number(const Cells& cells) {
  return std::ranges::any_of(cells, [](const std::string& cell) { return cell_number(cell).has_value(); });
}

// The text as one dialect splits it.
class Reading {
 public:
  Reading(std::string_view text, Dialect dialect, const TableSought& sought) : text_(text), sought_(&sought) {
    layout.dialect = dialect;
    sample();
    const auto first_full = std::ranges::find_if(
        rows_, [&](const SampledRow& row) { return is_full(row) && (row.cells.size() > 1 || size_ == 1); });
    const size_t first = first_full - rows_.begin();
    find_kinds(alike_ > 1 ? first + 1 : first);
    if (sought.may_have_header) find_header();
    // With no header, only a blank line sets a title apart.
    if (sign == Sign::none && !sought.is_ragged && first_full != rows_.end() && first_full->follows_blank)
      body_ = first;
    find_kinds(body_);
    layout.is_header_guessed = sign == Sign::by_content;
    layout.kinds.resize(std::max(layout.kinds.size(), layout.header.size()));
    if (body_ > 0) layout.heading_bytes = std::min(end_of(rows_[body_ - 1]) + 1, text.size());
    layout.title_rows = std::count_if(rows_.begin(), rows_.begin() + static_cast<ptrdiff_t>(body_), [&](auto& row) {
      return !row.is_comment && row.text.data() != layout.header_row.data();
    });
  }

  bool is_regular(size_t tenths) const { return 10 * alike_ > tenths * (sampled_ - layout.title_rows); }
  bool is_headed() const { return sign >= Sign::usual; }
  auto merit() const { return std::tuple(is_headed(), is_regular(8), !layout.columns_of_numbers().empty()); }

  // The one rule that tells a table from prose: its rows are alike, and it has a header or its columns are unlike.
  bool is_plainly_table() const {
    if (alike_ < 2 || !is_regular(8)) return false;
    // Prose has commas too, but with spaces after them.
    const std::string spaced = {layout.dialect.separator, ' '};
    const bool may_be_prose = std::ranges::any_of(rows_, [&](const SampledRow& row) {
      return is_full(row) && row.text.find(spaced) != kNowhere && (!is_headed() || row.text == layout.header_row);
    });
    if (may_be_prose && layout.columns_of_numbers().empty()) return false;
    std::vector<ColumnKind> kinds = layout.kinds;
    std::erase(kinds, ColumnKind::blank);
    const bool are_unlike = std::ranges::adjacent_find(kinds, std::not_equal_to()) != kinds.end();
    return is_headed() || (alike_ >= sought_->fewest_rows && (are_unlike || sign != Sign::none));
  }

  bool is_possible() const {
    if (is_headed() && layout.title_rows == 0) return layout.header.size() >= sought_->fewest_columns;
    return size_ >= sought_->fewest_columns && (is_regular(5) || layout.dialect.separator == ' ');
  }

  // A quick look that spares most prose the next question.
  bool has_leading_numbers() const {
    return 2 * static_cast<size_t>(
                   std::ranges::count_if(rows_, [](const SampledRow& row) { return !is_letter(row.text.front()); })) >
           sampled_;
  }

  // Whether the lines begin 1, 2, 3 and so on, before a word.
  bool counts_rows() const {
    size_t steps = 0;
    for (size_t row = 1; row < rows_.size(); ++row) {
      if (!is_full(rows_[row - 1]) || !is_full(rows_[row])) continue;
      const std::optional<double> before = ordinal(rows_[row - 1]);
      steps += before && ordinal(rows_[row]) == *before + 1 ? 1 : 0;
    }
    return steps + 1 >= sought_->fewest_rows && 5 * (steps + 1) > 4 * sampled_;
  }

  TableLayout layout;
  Sign sign = Sign::none;

 private:
  static std::optional<double> ordinal(const SampledRow& row) {
    std::string_view number = row.cells[0];
    std::string_view rest = row.cells.back();
    if (number.ends_with(')') || number.ends_with(':')) number.remove_suffix(1);
    return cell_number(take_field(rest)) ? std::nullopt : cell_number(number);
  }

  size_t end_of(const SampledRow& row) const { return row.text.data() + row.text.size() - text_.data(); }
  bool is_full(const SampledRow& row) const { return !row.is_comment && row.size == size_; }

  void sample() {
    std::map<size_t, size_t> sizes;
    TableRow row;
    bool follows_blank = false;
    for (std::string_view rest = text_; !rest.empty() && sampled_ < kSampleRows;) {
      row.take(rest, layout.dialect);
      // Excel may note the separator on the first line.
      const bool is_comment = row.is_comment() || (rows_.empty() && row.text().starts_with("sep="));
      const bool is_blank = row.filled_size() == 0;
      if (!is_blank && !row.is_faulty()) {
        rows_.push_back({row.cells(), row.text(), row.size(), follows_blank, is_comment});
        sampled_ += is_comment ? 0 : 1;
        sizes[row.size()] += is_comment ? 0 : 1;
      }
      follows_blank = is_blank;
    }
    for (const auto& [size, rows] : sizes) {
      if (rows >= alike_) std::tie(size_, alike_) = std::pair(size, rows);
    }
  }

  void find_kinds(size_t from) {
    std::vector<std::map<ColumnKind, size_t>> tallies;
    for (const SampledRow& row : std::span(rows_).subspan(std::min(from, rows_.size()))) {
      if (!is_full(row)) continue;
      tallies.resize(std::max(tallies.size(), row.cells.size()));
      for (size_t column = 0; column < row.cells.size(); ++column) {
        const std::string& cell = row.cells[column];
        if (is_missing_value(cell)) continue;
        const bool is_number = cell_number(cell) || (column == 0 && layout.dialect.is_numbered);
        ++tallies[column][is_number                    ? ColumnKind::number
                          : cell.find(' ') == kNowhere ? ColumnKind::word
                                                       : ColumnKind::phrase];
      }
    }
    layout.kinds.clear();
    for (const auto& tally : tallies) {
      const auto most = std::ranges::max_element(tally, {}, [](auto& entry) { return entry.second; });
      layout.kinds.push_back(most == tally.end() ? ColumnKind::blank : most->first);
    }
  }

  Sign sign_of(const Cells& cells) const {
    Cells keys;
    std::vector<double> numbers;
    bool heads_numbers = false;
    for (const std::string& cell : cells) {
      const bool is_over_numbers = keys.size() < layout.kinds.size() && layout.kinds[keys.size()] == ColumnKind::number;
      keys.push_back(heading_key(cell));
      if (const std::optional<double> number = cell_number(cell)) {
        numbers.push_back(*number);
      } else if (is_over_numbers && !may_be_spoilt_number(cell)) {
        heads_numbers = true;
      }
    }
    for (const std::string& name : sought_->named) {
      const std::string key = heading_key(name);
      if (std::ranges::count(key.empty() ? cells : keys, key.empty() ? name : key) > 0) return Sign::named;
    }
    if (size_ == 1 && cells.size() > 1) return Sign::none;
    // Columns may be headed by years, or counted as pandas counts them.
    const auto steps_by = [&](auto is_step) {
      return numbers.size() > 1 && std::ranges::adjacent_find(numbers, std::not_fn(is_step)) == numbers.end();
    };
    const bool is_counted = numbers.size() > 3 && steps_by([](double a, double b) { return b == a + 1; });
    // pandas and R leave the row names without a heading.
    const bool by_content =
        size_ > 1 && (heads_numbers || is_counted ||
                      (cells[0].empty() && !layout.kinds.empty() && layout.kinds[0] != ColumnKind::blank));
    const bool may_be_headings =
        by_content || numbers.empty() || steps_by([](double a, double b) { return b >= a + 1; });
    if (may_be_headings && std::ranges::find_first_of(keys, sought_->usual) != keys.end()) return Sign::usual;
    return by_content ? Sign::by_content : Sign::none;
  }

  void find_header() {
    for (size_t at = 0; at < std::min(rows_.size(), kMostTitleRows); ++at) {
      const SampledRow& row = rows_[at];
      if (sign != Sign::none && body_ == at && (join_subheadings(row.cells) || holds_units(row.cells))) {
        ++body_;
        break;
      }
      const auto is_as_wide = [&](auto& above) { return !above.is_comment && above.cells.size() >= row.cells.size(); };
      const auto above = std::span(rows_).first(at);
      // Under a row as wide as itself, a row is data, whatever it says. A blank line excuses one such row, and so does
      // a better header right under a guessed one.
      const bool is_under = std::ranges::count_if(above, is_as_wide) > (row.follows_blank ? 1 : 0);
      if (is_under &&
          !(sign == Sign::by_content && body_ == at && !has_number(row.cells) && !layout.columns_of_numbers().empty()))
        continue;
      const char separator = layout.dialect.separator;
      if (row.cells.size() == 1 && size_ > (separator == ' ' && row.text.starts_with('"') ? 2 : 1)) continue;
      if (row.is_comment && (is_among({&separator, 1}, {"\n", " "}) || row.size != size_)) continue;
      const Sign found = sign_of(row.cells);
      if (found < (is_under ? Sign::usual : Sign::by_content) ||
          std::pair(found, row.cells.size()) < std::pair(sign, layout.header.size()))
        continue;
      std::tie(sign, layout.header, layout.header_row, body_) = std::tuple(found, row.cells, row.text, at + 1);
    }
    if (sign == Sign::none) return;
    // R's write.table gives the row names no cell in the header. Between commas, a decimal comma is likelier.
    if (layout.kinds.size() == rows_[body_ - 1].size + 1 &&
        (layout.dialect.separator != ',' || layout.header_row.starts_with('"')))
      layout.header.insert(layout.header.begin(), "");
  }

  bool holds_units(const Cells& cells) const {
    const auto is_blank_there = [&](size_t column) { return column >= cells.size() || cells[column].empty(); };
    return !has_number(cells) && !layout.columns_of_numbers().empty() &&
           std::ranges::all_of(layout.columns_of_text(), is_blank_there) && !layout.columns_of_text().empty();
  }

  // A heading that spans several columns, as CALM does over M, SD and N.
  bool join_subheadings(const Cells& lower) {
    if (has_number(lower)) return false;
    Cells upper = layout.header;
    upper.resize(std::max(upper.size(), lower.size()));
    Cells joined = upper;
    bool spans_numbers = false;
    for (size_t column = 0, start = 0; column < lower.size(); ++column) {
      if (!upper[column].empty() && upper[column] != upper[start]) start = column;
      if (upper[column].empty()) joined[column] = lower[column];
      if (column == start || upper[start].empty() || lower[start].empty()) continue;
      spans_numbers |= column < layout.kinds.size() && layout.kinds[column] == ColumnKind::number;
      for (const size_t part : {start, column}) joined[part] = upper[start] + ' ' + lower[part];
    }
    if (spans_numbers) layout.header = std::move(joined);
    return spans_numbers;
  }

  std::string_view text_;
  const TableSought* sought_;
  std::vector<SampledRow> rows_;
  size_t sampled_ = 0;  // those that are no comments
  size_t size_ = 0;     // of most of them
  size_t alike_ = 0;    // those of that size
  size_t body_ = 0;
};

}  // namespace

TableLayout find_layout(std::string_view text, const TableSought& sought) {
  const Reading lone(text, {'\n', sought.has_quotes}, sought);
  std::optional<Reading> best;
  for (const char separator : std::string_view("\t;|, ")) {
    if (separator == ' ' && (best || !sought.allows_spaces)) break;
    if (text.find(separator) == kNowhere) continue;
    Reading reading(text, {separator, sought.has_quotes}, sought);
    // Under a lone heading, a cell may hold any separator.
    const bool is_believed = (sought.is_table && reading.sign >= lone.sign) || reading.is_plainly_table();
    if (reading.is_possible() && is_believed && (!best || reading.merit() > best->merit())) best = std::move(reading);
  }
  if (best && (best->is_headed() || !lone.is_headed() || !best->layout.columns_of_numbers().empty()))
    return best->layout;
  if (lone.is_headed() || !lone.has_leading_numbers()) return lone.layout;
  const TableSought headless = {.fewest_rows = sought.fewest_rows, .may_have_header = false};
  const Reading numbered(text, {' ', false, true}, headless);
  return numbered.counts_rows() ? numbered.layout : lone.layout;
}

std::optional<size_t> TableLayout::find_column(std::string_view heading, std::string_view name) const {
  const std::string key = heading_key(heading);
  const bool is_exact = std::ranges::count(header, heading) > 0;
  // A heading that spans several columns stands for their mean.
  for (const std::string& wanted : {key, key + "m", key + "mean"}) {
    std::optional<size_t> found;
    for (size_t column = 0; column < header.size(); ++column) {
      const bool is_joined = wanted == key || heading_key(header[column].substr(0, header[column].rfind(' '))) == key;
      if (is_exact ? header[column] != heading : key.empty() || !is_joined || heading_key(header[column]) != wanted)
        continue;
      if (found) fail("{}: two columns are named '{}'; rename one", name, heading);
      found = column;
    }
    if (found) return found;
  }
  return std::nullopt;
}

std::optional<size_t> TableLayout::find_first(std::span<const std::string> headings, std::string_view name) const {
  for (const std::string& heading : headings) {
    if (const std::optional<size_t> column = find_column(heading, name)) return column;
  }
  return std::nullopt;
}

std::vector<size_t> TableLayout::columns_between(ColumnKind first, ColumnKind last) const {
  std::vector<size_t> columns;
  for (size_t column = 0; column < kinds.size(); ++column) {
    if (kinds[column] >= first && kinds[column] <= last) columns.push_back(column);
  }
  return columns;
}

std::string TableLayout::labels(std::span<const size_t> columns) const {
  constexpr size_t kMostShown = 40;
  Cells shown;
  for (const size_t column : columns.first(std::min(columns.size(), kMostShown))) {
    const bool is_headed = column < header.size() && !header[column].empty();
    shown.push_back(is_headed ? excerpt(header[column]) : std::to_string(column + 1));
  }
  return fmt::format("[{}{}]", fmt::join(shown, ", "), columns.size() > kMostShown ? "..." : "");
}

}  // namespace shardvec
