#include "text/tables/word_sets.hpp"

#include <algorithm>
#include <set>

#include "core/error.hpp"
#include "core/text.hpp"
#include "files/file.hpp"
#include "text/strings.hpp"
#include "text/text_files.hpp"

namespace shardvec {
namespace {

// Pairs make questions by their square. BATS has 98,000.
constexpr size_t kMostQuestionsFromPairs = 2'000'000;

Cells numbered_headings(int number) {
  Cells headings;
  for (const char* noun : {"word", "term", "token", "item", "pole"}) headings.push_back(noun + std::to_string(number));
  return headings;
}

bool may_hold_words(std::string_view member) {
  return ending_in({".txt", ".csv", ".tsv"})(member) && !is_read_me(member);
}

std::optional<std::string> section_of(const Sheet::Row& row) {
  if (row[0] != ":" && !row[0].starts_with(": ")) return std::nullopt;
  std::string title;
  for (const std::string& cell : row.cells) title += cell + ' ';
  return std::string(trim(std::string_view(title).substr(1)));
}

// Without a header or row numbers, so that each row is its words.
std::vector<Sheet::Row> question_rows(const std::string& name, std::string_view text, const Hooks& hooks) {
  const Sheet table(name, text,
                    {.usual = numbered_headings(1), .is_table = true, .allows_spaces = true, .is_ragged = true}, hooks);
  std::vector<Sheet::Row> rows = table.rows();
  const bool is_lettered = table.layout().dialect.separator != ' ' && rows.size() > 1 &&
                           heading_key(rows[0][0]) == "a" && heading_key(rows[0][1]) == "b";
  if (is_lettered) {
    hooks.say(Level::info, "{}: line {} is the header", name, rows[0].line);
    rows.erase(rows.begin());
  }
  std::vector<size_t> columns;
  for (const int number : {1, 2, 3, 4}) {
    if (const std::optional<size_t> column = table.find_column(numbered_headings(number))) columns.push_back(*column);
  }
  if (columns.empty() && !table.layout().columns_of_numbers().empty()) columns = table.layout().columns_of_text();
  if (columns.size() < 3) columns.clear();
  for (Sheet::Row& row : rows) {
    if (section_of(row)) continue;
    Cells words;
    for (const size_t column : columns) words.emplace_back(row[column]);
    if (!columns.empty() && row.cells.size() <= table.width()) row.cells = std::move(words);
    while (!row.cells.empty() && row.cells.back().empty()) row.cells.pop_back();
    if (std::ranges::count(row.cells, "") > 0) row.cells.clear();
  }
  return rows;
}

void add_paired_questions(AnalogySet& set, std::span<const Sheet::Row> rows, std::string_view name) {
  struct Relation {
    std::string_view word;
    std::string_view answer;
    size_t others;
  };
  std::vector<Relation> relations;
  for (const Sheet::Row& row : rows) {
    std::string_view answers = row[1];
    const std::string_view answer = take_until(answers, '/');
    if (row.cells.size() != 2 || row[0].empty() || answer.empty()) {
      set.malformed_lines.push_back(row.line);
      continue;
    }
    relations.push_back({row[0], answer, set.alternatives.size()});
    Cells& others = set.alternatives.emplace_back();
    while (!answers.empty()) others.emplace_back(take_until(answers, '/'));
  }
  if (set.questions.size() + relations.size() * (relations.size() - 1) > kMostQuestionsFromPairs) {
    fail("{}: every two of its {} pairs make a question, and a set may have {}; use fewer pairs for each relation",
         name, format_count(relations.size()), format_count(kMostQuestionsFromPairs));
  }
  set.sections.push_back(Path(name).stem());
  for (const Relation& example : relations) {
    for (const Relation& asked : relations) {
      if (&example == &asked) continue;
      set.questions.push_back(
          {{std::string(example.word), std::string(example.answer), std::string(asked.word), std::string(asked.answer)},
           set.sections.size() - 1,
           example.others,
           asked.others});
    }
  }
}

void add_analogies(AnalogySet& set, std::span<const Sheet::Row> rows, std::string_view name) {
  const size_t pairs = std::ranges::count_if(rows, [](auto& row) { return row.cells.size() == 2 && !section_of(row); });
  if (pairs > 1 && 2 * pairs > rows.size()) return add_paired_questions(set, rows, name);
  bool has_section = false;
  for (const Sheet::Row& row : rows) {
    if (std::optional<std::string> section = section_of(row)) {
      set.sections.push_back(std::move(*section));
      has_section = true;
    } else if (const Cells& words = row.cells; words.size() == 4) {
      if (!std::exchange(has_section, true)) set.sections.push_back(name == set.name ? "unnamed" : Path(name).stem());
      set.questions.push_back({{words[0], words[1], words[2], words[3]}, set.sections.size() - 1});
    } else {
      set.malformed_lines.push_back(row.line);
    }
  }
}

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

AnalogySet read_analogies(const std::string& path, const std::string& encoding, const Hooks& hooks) {
  AnalogySet set;
  set.name = path;
  for (const NamedText& file : read_text_files(path, encoding, may_hold_words)) {
    const size_t earlier = set.malformed_lines.size();
    add_analogies(set, question_rows(file.name, file.text, hooks), file.path);
    tell_skipped(hooks, Level::warning, file.name,
                 "lines skipped because they are not four words, or a pair as in BATS",
                 std::span(set.malformed_lines).subspan(earlier));
  }
  if (set.questions.empty()) fail("{}: holds no analogy; write four words a line, as in `man king woman queen`", path);
  return set;
}

std::vector<std::string> read_analogy_words(const std::string& path, const std::string& encoding, const Hooks& hooks) {
  const std::string name = input_name(path);
  std::vector<std::string> queries;
  for (const Sheet::Row& row : question_rows(name, read_text_file(path, encoding, may_hold_words), hooks)) {
    if (section_of(row)) continue;
    if (row.cells.size() != 3 && row.cells.size() != 4) {
      fail("{}: line {} is not three words; write them as in `man king woman`", name, row.line);
    }
    queries.insert(queries.end(), row.cells.begin(), row.cells.begin() + 3);
  }
  if (queries.empty()) fail("{}: holds no query; write three words a line, as in `man king woman`", name);
  return queries;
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
  tell_skipped(hooks, Level::warning, path, "lines skipped because they are not two words and a score",
               set.malformed_lines);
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
