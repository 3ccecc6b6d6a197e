// One row of a table, quoted as RFC 4180 and spreadsheets do. Line ends are already \n.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace shardvec {

struct CsvDialect {
  char separator = ',';  // \n if there is only one column
  bool has_quotes = true;
};

class CsvRow {
 public:
  // Removes a row from the front of the text, and borrows it.
  void take(std::string_view& text, CsvDialect dialect);

  size_t size() const { return cells_.size(); }
  // Empty past the last one.
  std::string cell(size_t index) const;
  // Up to the last cell that is not blank.
  size_t filled_size() const;
  std::string_view text() const { return text_; }
  // Empty if the row is well formed.
  std::string_view fault() const { return fault_; }
  // Whether more text could have changed the row.
  bool is_open() const { return is_open_; }

 private:
  struct Cell {
    std::string_view text;
    bool is_quoted;
  };

  std::vector<Cell> cells_;
  std::string_view text_;
  std::string_view fault_;
  bool is_open_ = false;
};

}  // namespace shardvec
