#include <algorithm>

#include "core/error.hpp"
#include "core/file.hpp"
#include "core/text.hpp"
#include "sheet.hpp"
#include "vectors/word_sets.hpp"

namespace shardvec {
namespace {

// Pairs make questions by their square. BATS has 98,000.
constexpr size_t kMostQuestionsFromPairs = 2'000'000;

std::optional<std::string> section_of(const SheetRow& row) {
  if (row[0] != ":" && !row[0].starts_with(": ")) return std::nullopt;
  std::string title;
  for (const std::string& cell : row.cells) title += cell + ' ';
  return std::string(trim_gaps(std::string_view(title).substr(1)));
}

// Those headed word1, word2 and so on, in that order.
std::vector<size_t> numbered_columns(const Cells& header) {
  std::vector<size_t> columns;
  for (const char number : {'1', '2', '3', '4'}) {
    const auto found = std::ranges::find_if(header, [&](auto& cell) { return is_numbered_heading(cell, number); });
    if (found == header.end()) break;
    columns.push_back(found - header.begin());
  }
  return columns;
}

// Without a header or row numbers, so that each row starts with its words.
Sheet question_sheet(std::string_view text, size_t fewest_words) {
  Sheet sheet(text, "\t;, ", "# ",
              [&](const Cells& cells) { return cells.size() >= fewest_words && !cells[1].empty(); });
  const std::optional<size_t> headed = sheet.find_header([](auto cell) { return is_numbered_heading(cell, '1'); });
  const size_t first = headed.value_or(sheet.has_ids(4) ? 1 : 0);
  const auto is_lettered = [&](const SheetRow& row) {
    return heading_key(row[first]) == "a" && heading_key(row[first + 1]) == "b";
  };
  if (!headed && sheet.separator != ' ' && sheet.rows.size() > 1 && is_lettered(sheet.rows[0])) sheet.take_header(0);
  const std::vector<size_t> columns = numbered_columns(sheet.header);
  for (SheetRow& row : sheet.rows) {
    if (section_of(row)) continue;
    if (columns.size() >= fewest_words) {
      Cells words;
      for (const size_t column : columns) words.emplace_back(row[column]);
      row.cells = std::ranges::count(words, "") > 0 ? Cells() : std::move(words);
      continue;
    }
    row.cells.erase(row.cells.begin(), row.cells.begin() + static_cast<ptrdiff_t>(std::min(first, row.cells.size())));
    if (!sheet.header.empty() && row.cells.size() + first == sheet.header.size() && row.cells.size() > 4)
      row.cells.resize(4);
    if (std::ranges::count(row.cells, "") > 0) row.cells.clear();
  }
  return sheet;
}

void add_paired_questions(AnalogySet& set, const Sheet& sheet, std::string_view name) {
  struct Relation {
    std::string_view word;
    std::string_view answer;
    size_t others;
  };
  std::vector<Relation> relations;
  for (const SheetRow& row : sheet.rows) {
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

bool most_rows_have(const Sheet& sheet, size_t cells) {
  const size_t rows = std::ranges::count_if(
      sheet.rows, [&](const SheetRow& row) { return row.cells.size() == cells && !section_of(row); });
  return rows > 1 && 2 * rows > sheet.rows.size();
}

}  // namespace

void add_analogies(AnalogySet& set, std::string_view text, std::string_view name) {
  const Sheet sheet = question_sheet(text, 4);
  if (!most_rows_have(sheet, 4)) {
    const Sheet pairs(text, "\t ;,", "# ", [](const Cells& cells) { return cells.size() == 2; });
    if (most_rows_have(pairs, 2)) return add_paired_questions(set, pairs, name);
  }
  bool has_section = false;
  for (const SheetRow& row : sheet.rows) {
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

std::vector<std::string> parse_analogy_queries(std::string_view text, std::string_view name) {
  std::vector<std::string> queries;
  const Sheet sheet = question_sheet(text, 3);
  for (const SheetRow& row : sheet.rows) {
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
