// A list or a table in memory, as people type one or spreadsheets save one. It tells of every line that it leaves out.
#pragma once

#include "core/hooks.hpp"
#include "text/tables/layout.hpp"

namespace shardvec {

class Sheet {
 public:
  struct Row {
    size_t line;  // from 1
    Cells cells;
    // Empty past the row's end.
    std::string_view operator[](size_t column) const {
      return column < cells.size() ? cells[column] : std::string_view();
    }
  };

  // `name` is the file's. Refuses a row that does not fit, unless a ragged table is sought.
  Sheet(std::string name, std::string_view text, TableSought sought, Hooks hooks);

  const std::string& name() const { return name_; }
  const TableLayout& layout() const { return layout_; }
  const std::vector<Row>& rows() const { return rows_; }
  size_t width() const { return layout_.kinds.size(); }

  std::optional<size_t> find_column(std::span<const std::string> headings) const {
    return layout_.find_first(headings, name_);
  }
  // By its heading, or its number from 1. Refuses a missing one, and names the `option` that asked for it.
  size_t column(const std::string& heading, std::string_view option) const;
  Cells cells_in(size_t column) const;
  // NaN for a cell that has no digit. Refuses any other that is no number, or could be either of two.
  std::vector<double> numbers_in(size_t column) const;
  // Keeps the rows that meet the conditions of --where.
  void choose_rows(std::span<const std::string> typed);

 private:
  // The line of a quoted cell that is not closed, or 0.
  size_t read_rows(std::string_view text, bool is_table);
  void drop_summary_row();

  std::string name_;
  Hooks hooks_;
  TableLayout layout_;
  std::vector<Row> rows_;
  std::vector<size_t> skipped_;  // comments and repeated headers
};

// Whether --column 2, say, means the second column and not a heading such as 1990.
bool is_column_number(std::string_view typed);
// How many lines of the file are `what`, and which is the first, if there are any.
void tell_skipped(const Hooks& hooks, Level level, std::string_view name, std::string_view what,
                  std::span<const size_t> lines);

}  // namespace shardvec
