#include <set>

#include "core/error.hpp"
#include "core/text.hpp"
#include "text/strings.hpp"
#include "text/tables/word_sets.hpp"
#include "text/text_files.hpp"

namespace shardvec {
namespace {

Cells score_headings() {
  return split_fields(
      "score similarity sim relatedness rating gold mean average avg human humanmean "
      "meanscore averagescore meanrating averagerating simlex999");
}

std::array<size_t, 2> word_columns(const Sheet& table) {
  for (const auto& [first, second] :
       {std::pair(numbered_headings(1), numbered_headings(2)), std::pair(Cells{"positive"}, Cells{"negative"})}) {
    const auto columns = std::array{table.find_column(first), table.find_column(second)};
    if (columns[0] && columns[1]) return {*columns[0], *columns[1]};
  }
  std::vector<size_t> columns = table.layout().columns_of_text();
  // The words may be numbers, as the ids of goods are.
  if (table.width() >= 2 && (columns.empty() || table.layout().columns_of_numbers().empty()) && columns.size() < 2)
    return {0, 1};
  // A label, such as a part of speech, has far fewer values than a column of words.
  const auto variety = [&](size_t column) {
    const Cells cells = table.cells_in(column);
    return std::set(cells.begin(), cells.end()).size();
  };
  std::ranges::stable_sort(columns, std::greater(), variety);
  if (columns.size() == 2 || (columns.size() > 2 && 2 * variety(columns[2]) <= variety(columns[1])))
    return {std::min(columns[0], columns[1]), std::max(columns[0], columns[1])};
  if (columns.size() < 2)
    fail("{}: holds no word pair; write two words a line, with a tab, a comma or a space between", table.name());
  fail(
      "{}: cannot tell which two of its {} columns of words are the pair; head them word1 and word2, and put a comma "
      "or a tab between phrases",
      table.name(), columns.size());
}

size_t likely_score_column(const Sheet& table, std::array<size_t, 2> words) {
  std::vector<size_t> numbers = table.layout().columns_of_numbers();
  std::erase_if(numbers, [&](size_t column) { return column == words[0] || column == words[1]; });
  if (numbers.empty()) fail("{}: holds no word pair with a score; write two words and a number a line", table.name());
  const Cells& header = table.layout().header;
  const Cells headings = score_headings();
  std::vector<size_t> likely = numbers;
  std::erase_if(likely, [&](size_t column) {
    if (!header.empty())
      return column >= header.size() || std::ranges::count(headings, heading_key(header[column])) == 0;
    // A mean has fractions, where raters and counts have none.
    return std::ranges::none_of(table.rows(),
                                [&](auto& row) { return column > 0 && row[column].find_first_of(".,") != kNowhere; });
  });
  if (likely.size() == 1) return likely[0];
  // A column before the words numbers the rows.
  if (numbers.size() == 1 || (numbers.size() == 2 && numbers[0] < words[0] && numbers[1] > words[0]))
    return numbers.back();
  fail("{}: the scores could be in any of the columns {}; choose one with ⟦score-column⟧{}", table.name(),
       table.layout().labels(numbers), table.layout().dialect.separator == ',' ? ", and quote any decimal comma" : "");
}

}  // namespace

Cells numbered_headings(int number) {
  Cells headings;
  for (const char* noun : {"word", "term", "token", "item", "pole"}) headings.push_back(noun + std::to_string(number));
  return headings;
}

bool may_hold_words(std::string_view member) {
  return ending_in({".txt", ".csv", ".tsv"})(member) && !is_read_me(member);
}

void warn_of_malformed(std::string_view name, std::span<const size_t> lines, std::string_view expected,
                       const Hooks& hooks) {
  if (lines.empty()) return;
  hooks.say(Level::warning, "{}: lines skipped because they are not {}: {}, first at line {}", name, expected,
            format_count(lines.size()), lines.front());
}

PairSet read_similarities(const std::string& path, const std::string& score_column, const std::string& encoding,
                          const Hooks& hooks) {
  Cells usual = score_headings();
  std::ranges::copy(numbered_headings(1), std::back_inserter(usual));
  const Sheet table(path, read_text_file(path, encoding, may_hold_words),
                    {.usual = usual, .is_table = true, .fewest_columns = 3, .allows_spaces = true, .is_ragged = true},
                    hooks);
  const std::array<size_t, 2> words = word_columns(table);
  const size_t column =
      score_column.empty() ? likely_score_column(table, words) : table.column(score_column, "⟦score-column⟧");
  PairSet set{path, {}, {}};
  for (const Sheet::Row& row : table.rows()) {
    const std::optional<double> score = cell_number(row[column]);
    if (!score || row[words[0]].empty() || row[words[1]].empty() || row.cells.size() > table.width()) {
      set.malformed_lines.push_back(row.line);
    } else {
      set.pairs.push_back({std::string(row[words[0]]), std::string(row[words[1]]), *score});
    }
  }
  if (set.pairs.empty()) {
    fail("{}: holds no word pair with a score in that column; its columns of numbers are {}", path,
         table.layout().labels(table.layout().columns_of_numbers()));
  }
  warn_of_malformed(path, set.malformed_lines, "two words and a score", hooks);
  return set;
}

std::vector<std::string> read_pair_words(const std::string& path, const std::string& encoding, const Hooks& hooks) {
  const Sheet table(path, read_text_file(path, encoding, may_hold_words),
                    {.usual = numbered_headings(1), .is_table = true, .allows_spaces = true}, hooks);
  const std::array<size_t, 2> columns = word_columns(table);
  std::vector<std::string> words;
  for (const Sheet::Row& row : table.rows()) {
    for (const size_t column : columns) words.emplace_back(row[column]);
    if (std::ranges::count(std::span(words).last(2), "") > 0)
      fail("{}:{}: this line is no pair; write two words a line", path, row.line);
  }
  if (words.empty()) fail("{}: holds no word pair; write two words a line", path);
  const std::string first = heading_key(words[0]) + ' ' + heading_key(words[1]);
  if (table.layout().header.empty() && words.size() > 2 &&
      is_among(first, {"positive negative", "negative positive", "pos neg", "neg pos", "positivepole negativepole",
                       "first second"})) {
    fail("{}: '{}' and '{}' could be the header or a pair; put the header `word1,word2` in their place, or above them",
         path, words[0], words[1]);
  }
  return words;
}

}  // namespace shardvec
