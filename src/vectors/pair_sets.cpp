#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <span>

#include "core/error.hpp"
#include "sheet.hpp"
#include "vectors/word_sets.hpp"

namespace shardvec {
namespace {

constexpr size_t kMostColumns = 1000;
constexpr size_t kColumnsShown = 12;

std::optional<double> score_of(std::string_view cell) {
  const std::optional<double> score = parse_decimal(cell);
  return score && std::abs(*score) < 1e100 ? score : std::nullopt;
}

bool is_score(std::string_view cell) { return score_of(cell).has_value(); }

bool is_score_heading(std::string_view heading) {
  static const Cells keys = split_words(
      "score similarity sim relatedness rating gold mean average avg human humanmean "
      "meanscore averagescore meanrating averagerating simlex999");
  return std::ranges::count(keys, heading_key(heading)) > 0;
}

bool fits_pair(const Cells& cells, PairScores scores) {
  if (scores == PairScores::required) return cells.size() > 2 && std::ranges::any_of(cells, is_score);
  // Not `cat dog 9,5` cut at its comma.
  return cells.size() > 2 || (cells.size() == 2 && !(is_digits(cells[1]) && split_words(cells[0]).size() > 2));
}

class PairColumns {
 public:
  PairColumns(Sheet& sheet, std::string_view name) : sheet_(sheet), name_(name) {
    const std::optional<size_t> headed = sheet.find_header([](auto cell) { return is_numbered_heading(cell, '1'); });
    const bool has_ids = sheet.has_ids(2);
    first = headed.value_or(has_ids ? 1 : 0);
    const auto partner = std::ranges::find_if(sheet.header, [](auto& cell) { return is_numbered_heading(cell, '2'); });
    second = partner != sheet.header.end() ? partner - sheet.header.begin() : first + 1;

    find_numeric_columns(has_ids ? 1 : 0);
    if (!headed) find_other_header();
  }

  // Nothing if no column holds numbers.
  std::optional<size_t> score(std::string_view wanted) {
    if (numeric_.empty()) return std::nullopt;
    const size_t column = wanted.empty() ? likely_score() : chosen_score(wanted);
    if (!wanted.empty() && sheet_.header.empty()) return column;
    refuse_split_numbers(column);
    return column;
  }

  size_t first;
  size_t second;
  std::string doubt;

 private:
  // A number that a few long rows push to the right makes no column.
  void find_numeric_columns(size_t from) {
    std::vector<size_t> counts(kMostColumns);
    for (const SheetRow& row : sheet_.rows) {
      for (size_t column = from; column < std::min(row.cells.size(), kMostColumns); ++column) {
        if (column != first && column != second && is_score(row[column])) ++counts[column];
      }
    }
    const size_t most = std::ranges::max(counts);
    for (size_t column = 0; column < counts.size(); ++column) {
      if (2 * counts[column] > most) numeric_.push_back(column);
    }
  }

  // The fullest row above the first number, or a comment there with a cell for each column.
  void find_other_header() {
    std::vector<SheetRow>& rows = sheet_.rows;
    if (numeric_.empty()) {
      if (!rows.empty() && first == 1 && !is_digits(rows[0][0].substr(0, 1))) sheet_.take_header(0);
      return;
    }
    const auto data = std::ranges::find_if(rows, [&](const SheetRow& row) { return is_score(row[numeric_[0]]); });
    const auto fullest =
        std::ranges::max_element(rows.begin(), data, {}, [](const SheetRow& row) { return row.cells.size(); });
    if (fullest != data && fullest->cells.size() > numeric_[0]) {
      const size_t line = fullest->line;
      sheet_.take_header(fullest - rows.begin());
      if (!is_word_heading(heading(first)) && std::ranges::none_of(sheet_.header, is_score_heading))
        doubt = fmt::format("line {} is taken for the header; if it is a pair, give it a score that is a number", line);
    } else if (sheet_.separator != ' ' && sheet_.last_comment.size() == data->cells.size()) {
      sheet_.header = sheet_.last_comment;
    }
  }

  std::string heading(size_t column) const { return column < sheet_.header.size() ? sheet_.header[column] : ""; }

  std::string choices() const {
    std::vector<std::string> shown;
    for (const size_t column : std::span(numeric_).first(std::min(numeric_.size(), kColumnsShown))) {
      const std::string label = excerpt(heading(column));
      shown.push_back(fmt::format("{}{}", column + 1, label.empty() ? "" : " (" + label + ")"));
    }
    return fmt::format("{}{}", fmt::join(shown, ", "), numeric_.size() > kColumnsShown ? "..." : "");
  }

  size_t chosen_score(std::string_view wanted) const {
    for (const size_t column : numeric_) {
      if (is_digits(wanted) ? parse_number<size_t>(wanted) == column + 1 : heading(column) == wanted) return column;
    }
    for (const size_t column : numeric_) {
      if (!is_digits(wanted) && !heading(column).empty() && heading_key(heading(column)) == heading_key(wanted))
        return column;
    }
    fail("{}: --score-column is '{}', but the columns of numbers are {}", name_, wanted, choices());
  }

  size_t likely_score() {
    if (numeric_.size() == 1) return numeric_[0];
    std::vector<size_t> likely = numeric_;
    if (sheet_.header.empty()) {
      // A mean has fractions, where raters and counts have none.
      std::erase_if(likely, [&](size_t column) {
        return std::ranges::none_of(sheet_.rows,
                                    [&](const SheetRow& row) { return row[column].find_first_of(".,") != kNowhere; });
      });
    } else {
      std::erase_if(likely, [&](size_t column) { return !is_score_heading(heading(column)); });
    }
    if (likely.size() == 1) return likely[0];
    const size_t column = likely.empty() ? numeric_[0] : likely[0];
    doubt = fmt::format("the scores are taken from column {}, but could be in any of {}; choose with --score-column",
                        column + 1, choices());
    return column;
  }

  // Between commas, 9,5 is two cells.
  void refuse_split_numbers(size_t column) const {
    if (sheet_.separator != ',') return;
    for (const SheetRow& row : sheet_.rows) {
      const size_t width = sheet_.header.empty() ? column + 1 : sheet_.header.size();
      if (row.cells.size() != width + 1 || !is_digits(row[column + 1]) || !parse_number<int64_t>(row[column])) continue;
      if (sheet_.header.empty() &&
          std::ranges::any_of(sheet_.rows, [&](auto& other) { return other[column].find('.') != kNowhere; }))
        return;
      fail(
          "{}: line {} has {},{}, which is two columns or a decimal comma; write a point, or separate the columns by "
          "semicolons{}",
          name_, row.line, row[column], row[column + 1], sheet_.header.empty() ? ", or give --score-column" : "");
    }
  }

  Sheet& sheet_;
  std::string_view name_;
  std::vector<size_t> numeric_;
};

}  // namespace

PairSet parse_pairs(std::string_view text, std::string_view name, PairScores scores, std::string_view score_column) {
  const bool needs_scores = scores == PairScores::required;
  // In a plain list, #word is a hashtag.
  Sheet sheet(text, "\t;, ", needs_scores ? "#" : "# ", [&](const Cells& cells) { return fits_pair(cells, scores); });
  PairColumns columns(sheet, name);
  const std::optional<size_t> column = needs_scores ? columns.score(score_column) : std::nullopt;
  PairSet set{std::string(name), {}, {}, columns.doubt};
  for (const SheetRow& row : sheet.rows) {
    const std::optional<double> score = column ? score_of(row[*column]) : std::nullopt;
    if (row[columns.first].empty() || row[columns.second].empty() || (needs_scores && !score)) {
      set.malformed_lines.push_back(row.line);
    } else {
      set.pairs.push_back({std::string(row[columns.first]), std::string(row[columns.second]), score.value_or(0)});
    }
  }
  if (set.pairs.empty()) {
    fail("{}: holds no word pair; write two words{} a line, separated by tabs, commas or spaces", name,
         needs_scores ? " and a score" : "");
  }
  return set;
}

}  // namespace shardvec
