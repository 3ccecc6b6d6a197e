// One row of a table, quoted as RFC 4180 and spreadsheets do, and what its cells mean. Line ends are already \n.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace shardvec {

using Cells = std::vector<std::string>;

struct Dialect {
  char separator = ',';  // \n if there is only one column; a space stands for any run of spaces and tabs
  bool has_quotes = true;
  bool is_numbered = false;  // the first separator is the only one
};

class TableRow {
 public:
  // Removes a row from the front of the text, and borrows it.
  void take(std::string_view& text, Dialect dialect);

  size_t size() const { return cells_.size(); }
  // Without padding, and empty past the last one.
  std::string cell(size_t index) const;
  // Both go up to the last cell that is not blank.
  size_t filled_size() const;
  Cells cells() const;
  bool is_quoted(size_t index) const { return index < size() && cells_[index].is_quoted; }

  std::string_view text() const { return text_; }
  // A quoted cell is not closed at its end.
  bool is_faulty() const { return is_faulty_; }
  // Whether more text could have changed the row.
  bool is_open() const { return is_open_; }
  // "# a note", "; a note", a rule of such marks, or the fence around text copied from a page. Not "#tag" or ";)".
  bool is_comment() const;

 private:
  struct Cell {
    std::string_view text;
    bool is_quoted;
  };
  std::vector<Cell> cells_;
  std::string_view text_;
  bool is_faulty_ = false;
  bool is_open_ = false;
};

// A finite number, also with a decimal comma, or negative as spreadsheets show it: (1.5) and 1.5-.
std::optional<double> cell_number(std::string_view cell);
// Blank, NA, NaN and the like. Only a column of numbers can tell these from words.
bool is_missing_value(std::string_view cell);
// What a spreadsheet's last row may be called.
bool is_summary_label(std::string_view cell);
// Only a heading's letters and digits, in lower case: "Human (mean)" is humanmean.
std::string heading_key(std::string_view heading);

// Quoted, and behind an apostrophe if a spreadsheet would take it for a formula.
std::string csv_field(std::string_view word);
// Takes that apostrophe off a cell's text.
std::string_view csv_word(std::string_view cell);

}  // namespace shardvec
