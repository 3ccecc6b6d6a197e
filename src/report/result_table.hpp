// Flat rows, as aligned text, CSV or HTML.
#pragma once

#include <string>
#include <vector>

#include "core/json.hpp"

namespace shardvec {

// Where a row of JSON keeps a cell: "cosine", or deeper, "interval/0". In nested rows "../name" is the outer row's,
// and "#" is the row's place there, from 1.
struct ResultColumn {
  ResultColumn(const char* key) : heading(key), path(key) {}
  ResultColumn(std::string title, std::string place) : heading(std::move(title)), path(std::move(place)) {}

  std::string heading;
  std::string path;
};

using ResultColumns = std::vector<ResultColumn>;

class ResultTable {
 public:
  // Text, a number or a truth. Null and NaN are missing values.
  using Cell = Json;

  ResultTable() = default;
  explicit ResultTable(std::vector<std::string> headings) : headings_(std::move(headings)) {}
  // A row for each object of `rows`, or for each object that they list under the key `nested`.
  ResultTable(const Json& rows, const ResultColumns& columns, const char* nested = nullptr);

  void add(std::vector<Cell> row) { rows_.push_back(std::move(row)); }
  bool empty() const { return rows_.empty(); }

  std::string text() const;
  std::string csv() const;
  std::string html() const;
  Json json() const { return {{"columns", headings_}, {"rows", rows_}}; }

 private:
  bool holds_words(size_t column) const { return rows_[0][column].is_string() || rows_[0][column].is_boolean(); }

  std::vector<std::string> headings_;
  std::vector<std::vector<Cell>> rows_;
};

std::string escape_html(std::string_view text);

// JSON writes a missing value as null.
double number_or_nan(const Json& value);

}  // namespace shardvec
