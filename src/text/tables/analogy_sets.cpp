#include <algorithm>

#include "core/error.hpp"
#include "core/text.hpp"
#include "files/file.hpp"
#include "text/strings.hpp"
#include "text/tables/word_sets.hpp"
#include "text/text_files.hpp"

namespace shardvec {
namespace {

// Pairs make questions by their square. BATS has 98,000.
constexpr size_t kMostQuestionsFromPairs = 2'000'000;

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

}  // namespace

AnalogySet read_analogies(const std::string& path, const std::string& encoding, const Hooks& hooks) {
  AnalogySet set;
  set.name = path;
  for (const NamedText& file : read_text_files(path, encoding, may_hold_words)) {
    const size_t earlier = set.malformed_lines.size();
    add_analogies(set, question_rows(file.name, file.text, hooks), file.path);
    warn_of_malformed(file.name, std::span(set.malformed_lines).subspan(earlier), "four words, or a pair as in BATS",
                      hooks);
  }
  if (set.questions.empty()) fail("{}: holds no analogy; write four words a line, as in `man king woman queen`", path);
  return set;
}

std::vector<std::string> read_analogy_words(const std::string& path, const std::string& encoding, const Hooks& hooks) {
  const std::string name = path == "-" ? "standard input" : path;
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

}  // namespace shardvec
