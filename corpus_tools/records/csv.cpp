// CSV and TSV: a document is a row. The separator is whichever one reveals a header that has a text column.
#include <fmt/ranges.h>

#include "corpus_tools/input/encoding.hpp"
#include "corpus_tools/records/csv_row.hpp"
#include "corpus_tools/records/documents.hpp"
#include "corpus_tools/records/list_cell.hpp"
#include "corpus_tools/strings.hpp"
#include "corpus_tools/tokens/unicode.hpp"

namespace shardvec {
namespace {

constexpr std::string_view kSeparators = "\t,;|";
constexpr size_t kMaxTitleRows = 30;
constexpr size_t kSampleRows = 20;

// Names match whatever their case, encoding and outer spaces.
std::string column_key(std::string name) {
  constexpr size_t kLongestKey = 1000;
  name.resize(std::min(name.size(), kLongestKey));
  repair_utf8(name);
  std::string spaced;
  const std::string plain = respell(name, {});
  for (size_t at = 0; at < plain.size();) {
    const char32_t code_point = next_code_point(plain, at);
    append_utf8(spaced, is_separator(code_point) ? U' ' : code_point);
  }
  return std::string(trim(spaced));
}

struct Header {
  CsvDialect dialect;
  std::vector<std::string> names = {};
  std::string_view row = {};  // empty under --no-header
  std::string_view rest = {};
  uint64_t title_rows = 0;
  size_t width = 0;  // up to the last cell that is not blank
  bool follows_blank_row = false;
  size_t rows_sampled = 0;
  size_t rows_alike = 0;  // of those, the ones with as many cells

  size_t column(const std::string& name) const {
    const std::string key = column_key(name);
    const auto found = std::ranges::find(names, key);
    return found == names.end() ? kNowhere : static_cast<size_t>(found - names.begin());
  }

  bool is_regular() const { return names.size() > 1 && rows_alike * 5 >= rows_sampled * 4; }
  // Of two readings of a file, the one that more rows bear out is the better.
  auto merit() const { return std::pair(names.size() > 1 ? rows_alike + 1 : 0, names.size()); }
};

// Takes the next row that is not blank as the header.
Header read_header(std::string_view text, CsvDialect dialect, bool no_header) {
  Header header = {dialect};
  CsvRow row;
  header.rest = text;
  for (size_t taken = 0; !text.empty() && row.filled_size() == 0; ++taken) {
    row.take(text, dialect);
    header.follows_blank_row = taken > 0;
  }
  for (size_t index = 0; index < row.size(); ++index) {
    header.names.push_back(no_header ? std::to_string(index + 1) : column_key(row.cell(index)));
  }
  if (!no_header) {
    header.row = row.text();
    header.rest = text;
  }
  header.width = row.filled_size();
  while (!text.empty() && header.rows_sampled < kSampleRows) {
    row.take(text, dialect);
    if (row.filled_size() == 0 || row.is_open()) continue;
    ++header.rows_sampled;
    if (row.size() >= header.width && row.filled_size() <= header.names.size()) ++header.rows_alike;
  }
  return header;
}

class Rows : public RecordFormat {
 public:
  Rows(const std::string& name, const Header& header, bool short_rows, Fields& fields)
      : fields_(fields), dialect_(header.dialect), header_row_(header.row), columns_(header.names.size()) {
    if (columns_ == 1) dialect_.separator = '\n';
    for (size_t index = 0; index < fields.text_fields().size(); ++index) {
      const size_t column = header.column(fields.text_fields()[index]);
      if (column == kNowhere) continue;
      if (std::ranges::count(header.names, header.names[column]) > 1) {
        fail<Unreadable>("{}: two columns are named '{}'; rename one, or give --no-header and its number", name,
                         header.names[column]);
      }
      fields.saw_text_field(index);
      text_columns_.push_back(column);
    }
    for (const std::string& field : fields.filter_fields()) {
      filter_columns_.emplace_back(field, header.column(field));
      if (filter_columns_.back().second != kNowhere) continue;
      fail<Unreadable>("{}: --where needs the column '{}', but the columns are [{}]", name, field,
                       fmt::join(header.names, ", "));
    }
    // Unless the user vouches for it, a short row may be half of one that has an unquoted line break.
    fewest_cells_ = short_rows ? 0 : columns_;
    while (fewest_cells_ > 0 && header.names[fewest_cells_ - 1].empty()) --fewest_cells_;
  }

  bool has_fields() const override { return true; }

  size_t whole_records(std::string_view text) const override {
    CsvRow row;
    for (std::string_view rest = text; !rest.empty();) {
      row.take(rest, dialect_);
      if (row.is_open()) return static_cast<size_t>(row.text().data() - text.data());
    }
    return text.size();
  }

  void extract(std::string_view text, Documents& documents) const override {
    CsvRow row;
    while (!text.empty()) {
      row.take(text, dialect_);
      if (!row.fault().empty()) {
        documents.malformed(row.text(), row.fault());
      } else if (row.filled_size() > 0) {
        add_row(row, documents);
      }
    }
  }

 private:
  void add_row(const CsvRow& row, Documents& documents) const {
    std::string_view line = row.text();
    if (line.starts_with("\xef\xbb\xbf")) line.remove_prefix(3);  // where files were joined
    if (columns_ > 1 && line == header_row_) return documents.note(Note::heading_row, line);
    if (row.filled_size() > columns_ || row.size() < fewest_cells_) {
      const char* hint = row.size() < columns_ ? " (if rows leave out their empty cells, give --short-rows)" : "";
      return documents.malformed(
          line, fmt::format("the table has {} columns, but this row has {}{}", columns_, row.size(), hint));
    }
    const bool is_wanted = fields_.accepts(line, documents, [&](const std::string& field) {
      std::string value = row.cell(std::ranges::find(filter_columns_, field, &NamedColumn::first)->second);
      repair_utf8(value);
      return std::vector{value};
    });
    if (!is_wanted) return;
    documents.begin(line);
    for (const size_t column : text_columns_) {
      const std::string cell = row.cell(column);
      if (!add_list_cell(cell, line, documents)) documents.add(cell);
      documents.end_sentence();
    }
    documents.end();
  }

  using NamedColumn = std::pair<std::string, size_t>;

  const Fields& fields_;
  CsvDialect dialect_;
  std::string header_row_;
  size_t columns_;
  size_t fewest_cells_ = 0;
  std::vector<size_t> text_columns_;
  std::vector<NamedColumn> filter_columns_;
};

// Prose has commas too, but with spaces after them, and long phrases between them. Beside a column that has the text
// field's very name, a long question or a year is believable.
bool looks_like_header(const Header& header, bool has_text) {
  constexpr size_t kLongestName = 40;
  const bool spaced = header.row.find(std::string{header.dialect.separator, ' '}) != kNowhere;
  const auto is_plain = [](const std::string& key) {
    return key.size() <= kLongestName && (key.empty() || !is_digit(key[0]));
  };
  return header.is_regular() && header.rows_sampled > 0 && !spaced &&
         (has_text && header.title_rows == 0 ? is_plain(header.names[0]) : std::ranges::all_of(header.names, is_plain));
}

}  // namespace

FoundRecords find_table(const std::string& name, std::string_view head, bool is_table, const ReadSettings& settings,
                        Fields& fields, Notes& notes) {
  const auto is_number = [](const std::string& field) { return std::ranges::all_of(field, is_digit); };
  is_table |= settings.no_header || std::ranges::all_of(fields.text_fields(), is_number);
  const bool is_expected = is_table || fields.are_chosen();
  std::optional<Header> best;
  std::optional<Header> best_without_text;
  bool may_be_table = false;
  for (const char separator : kSeparators) {
    const std::string_view first_lines = head.substr(0, 4096);
    if (!is_expected && first_lines.find(separator) == kNowhere) continue;
    std::string_view rest = head;
    const size_t tries = settings.no_header ? 1 : is_expected ? kMaxTitleRows : 4;
    size_t widest_title = 0;
    for (size_t titles = 0; titles < tries && !rest.empty(); ++titles) {
      Header header = read_header(rest, {separator, !settings.no_quotes}, settings.no_header);
      header.title_rows = titles;
      rest = header.rest;
      // Under a row as wide as itself, a row is data, even if a cell of it happens to be the field's name.
      const bool is_data = header.width <= widest_title && !header.follows_blank_row;
      widest_title = std::max(widest_title, header.width);
      if (titles > 0 && is_data) continue;
      const bool has_text =
          std::ranges::any_of(fields.text_fields(), [&](auto& field) { return header.column(field) != kNowhere; });
      // A word of prose may happen to be the field's name.
      const bool is_named = is_expected && has_text && (titles == 0 || header.is_regular());
      may_be_table |= has_text && header.is_regular() && header.rows_sampled > 2;
      if (!is_table && !is_named && !looks_like_header(header, has_text)) continue;
      std::optional<Header>& holder = has_text ? best : best_without_text;
      if (!holder || header.merit() > holder->merit()) holder = header;
      if (has_text && header.names.size() > 1) break;
    }
  }
  if (best) {
    return {std::make_unique<Rows>(name, *best, settings.short_rows, fields), head.size() - best->rest.size(),
            best->title_rows};
  }
  if (best_without_text && is_expected) {
    fail<Unreadable>(
        "{}: the table has no column '{}'; its columns are [{}]. Name one with --text-field, or give --no-header and "
        "its number, or --input-format lines",
        name, fmt::join(fields.text_fields(), "' or '"), fmt::join(best_without_text->names, ", "));
  }
  if (may_be_table || (best_without_text && best_without_text->rows_sampled > 2))
    notes.add(Note::table_as_lines, 1, [&] { return name; });
  return {};
}

}  // namespace shardvec
