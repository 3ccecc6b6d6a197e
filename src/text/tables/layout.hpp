// Finds the separator, the header and the kinds of columns in the start of a text, for every reader of tables and
// lists. docs/tables.md gives the rules.
#pragma once

#include <span>

#include "text/tables/row.hpp"

namespace shardvec {

struct TableSought {
  Cells named = {};  // headings that the user gave
  Cells usual = {};  // the keys of those that such a table often has
  // The file's name or the user says so. Otherwise the text has one column, unless it is plainly a table.
  bool is_table = false;
  size_t fewest_rows = 2;  // to make that plain
  size_t fewest_columns = 2;
  bool allows_spaces = false;  // as the separator, where no other will do
  bool is_ragged = false;      // a row of another width may mean something, so only a header makes it a title
  bool may_have_header = true;
  bool has_quotes = true;
};

// What most of a column's cells hold.
enum class ColumnKind { blank, number, word, phrase };

struct TableLayout {
  // Whatever the case and punctuation. Refuses a heading that two columns have; `name` is the file's.
  std::optional<size_t> find_column(std::string_view heading, std::string_view name) const;
  // The first of these headings that it has.
  std::optional<size_t> find_first(std::span<const std::string> headings, std::string_view name) const;
  std::vector<size_t> columns_between(ColumnKind first, ColumnKind last) const;
  std::vector<size_t> all_columns() const { return columns_between(ColumnKind::blank, ColumnKind::phrase); }
  std::vector<size_t> columns_of_text() const { return columns_between(ColumnKind::word, ColumnKind::phrase); }
  std::vector<size_t> columns_of_numbers() const { return columns_between(ColumnKind::number, ColumnKind::number); }
  // For a message: their headings, or else their numbers from 1.
  std::string labels(std::span<const size_t> columns) const;

  Dialect dialect = {'\n'};
  Cells header = {};  // empty if there is none
  std::vector<ColumnKind> kinds = {};
  std::string_view header_row = {};  // in the text
  size_t heading_bytes = 0;          // up to the first row under any titles and header
  size_t title_rows = 0;             // with a second row of headings
  bool is_header_guessed = false;    // by its content, since it has no heading that was sought
};

TableLayout find_layout(std::string_view text, const TableSought& sought);

}  // namespace shardvec
