// A small table of words as people type one and spreadsheets save one: its separator, header and rows.
#pragma once

#include <functional>

#include "fields.hpp"

namespace shardvec {

struct SheetRow {
  size_t line;  // from 1
  Cells cells;

  // Empty past the row's end.
  std::string_view operator[](size_t column) const {
    return column < cells.size() ? cells[column] : std::string_view();
  }
};

struct Sheet {
  // Takes the first of the separators by which most rows fit, or else the best. Leaves out empty rows, and lines that
  // start with `comment`.
  Sheet(std::string_view text, std::string_view separators, std::string_view comment,
        const std::function<bool(const Cells&)>& fits);

  // Makes a row the header, and drops it and the titles above it.
  void take_header(size_t row);
  // Does that for an early row with such a heading, and returns the heading's column.
  std::optional<size_t> find_header(const std::function<bool(std::string_view)>& is_heading);
  // Whether the first column numbers the rows, and that many columns of words follow it.
  bool has_ids(size_t word_columns) const;

  char separator = ' ';
  Cells header;
  Cells last_comment;  // above the first row
  std::vector<SheetRow> rows;
};

// "word1", "Term 2" and the like.
bool is_numbered_heading(std::string_view heading, char number);

}  // namespace shardvec
