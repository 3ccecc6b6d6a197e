// Rows of results as aligned text, CSV or HTML.
#pragma once

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include "core/json_fwd.hpp"

namespace shardvec {

class ResultTable {
 public:
  // NaN is a missing value.
  using Cell = std::variant<std::string, uint64_t, double>;

  explicit ResultTable(std::vector<std::string> headings) : headings_(std::move(headings)) {}
  void add(std::vector<Cell> row) { rows_.push_back(std::move(row)); }
  bool empty() const { return rows_.empty(); }

  std::string text() const;
  std::string csv() const;
  std::string html() const;

 private:
  std::vector<std::string> headings_;
  std::vector<std::vector<Cell>> rows_;
};

std::string escape_html(std::string_view text);

// JSON writes a missing value as null.
double number_or_nan(const Json& value);

}  // namespace shardvec
