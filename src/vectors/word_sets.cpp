#include "vectors/word_sets.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "core/error.hpp"
#include "fields.hpp"

namespace shardvec {
namespace {

using Fields = std::vector<std::string>;

struct Line {
  size_t number;
  std::string_view text;
};

// Without blank lines. Spreadsheets on the Mac end lines with a bare carriage return.
std::vector<Line> lines_of(std::string_view text) {
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  const char ending = text.find('\n') == std::string_view::npos ? '\r' : '\n';
  std::vector<Line> lines;
  for (size_t number = 1; !text.empty(); ++number) {
    const std::string_view line = text.substr(0, text.find(ending));
    text.remove_prefix(std::min(text.size(), line.size() + 1));
    if (!trim(line).empty()) lines.push_back({number, line});
  }
  return lines;
}

// Where the quoted field that starts the text ends, if it is one.
std::optional<size_t> closing_quote(std::string_view text, char separator) {
  if (!text.starts_with('"')) return std::nullopt;
  size_t at = text.find('"', 1);
  while (at != std::string_view::npos && text.substr(at).starts_with("\"\"")) at = text.find('"', at + 2);
  if (at == std::string_view::npos) return std::nullopt;
  const bool ends_field = at + 1 == text.size() || text[at + 1] == separator || is_blank(text[at + 1]);
  return ends_field ? std::optional(at) : std::nullopt;
}

Fields split_fields(std::string_view line, char separator) {
  if (separator == ' ') return split_words(line);
  Fields fields;
  while (true) {
    while (line.starts_with(' ')) line.remove_prefix(1);
    const std::optional<size_t> quote = closing_quote(line, separator);
    const size_t end = line.find(separator, quote.value_or(0));
    std::string& field = fields.emplace_back(quote ? "" : trim(line.substr(0, end)));
    for (size_t at = 1; at < quote.value_or(0); at += line[at] == '"' ? 2 : 1) field += line[at];
    if (end == std::string_view::npos) return fields;
    line.remove_prefix(end + 1);
  }
}

std::optional<double> score_in(const Fields& fields, size_t column) {
  const std::optional<double> score = column < fields.size() ? parse_number<double>(fields[column]) : std::nullopt;
  return score && std::abs(*score) < 1e100 ? score : std::nullopt;
}

// The column where most rows have their first number. SimLex-999 puts a part of speech before it.
std::optional<size_t> find_score_column(const std::vector<Fields>& rows) {
  std::map<size_t, size_t> votes;
  for (const Fields& fields : rows) {
    size_t column = 2;
    while (column < fields.size() && !score_in(fields, column)) ++column;
    if (column < fields.size()) ++votes[column];
  }
  if (votes.empty()) return std::nullopt;
  // The earlier column wins a tie, since any numbers in a header (of raters) come after the score.
  return std::ranges::max_element(votes, {}, [](const auto& vote) { return vote.second; })->first;
}

bool is_column_name(std::string field) {
  std::erase_if(field, [](char letter) { return letter == ' ' || letter == '_' || letter == '.'; });
  return field == "word1" || field == "Word1" || field == "WORD1" || field == "term1";
}

PairSet split_pairs(const std::vector<Line>& lines, char separator, PairScores scores) {
  std::vector<Fields> rows;
  rows.reserve(lines.size());
  for (const Line& line : lines) rows.push_back(split_fields(line.text, separator));
  // pandas and R write row numbers under an empty heading.
  if (rows.front().size() > 2 && rows.front().front().empty()) {
    for (Fields& fields : rows) fields.erase(fields.begin());
  }
  const std::optional<size_t> column = find_score_column(rows);
  PairSet set;
  for (size_t index = 0; index < rows.size(); ++index) {
    const Fields& fields = rows[index];
    const std::optional<double> score = column ? score_in(fields, *column) : std::nullopt;
    const bool has_words = fields.size() >= 2 && !fields[0].empty() && !fields[1].empty();
    if (index == 0 && has_words && !score && ((column && fields.size() > 2) || is_column_name(fields[0]))) continue;
    if (has_words && (score || scores == PairScores::ignored)) {
      set.pairs.push_back({fields[0], fields[1], score.value_or(0)});
    } else {
      set.malformed_lines.push_back(lines[index].number);
    }
  }
  return set;
}

}  // namespace

std::vector<std::string> split_words(std::string_view line) {
  std::vector<std::string> words;
  for (std::string_view word = take_field(line); !word.empty(); word = take_field(line)) words.emplace_back(word);
  return words;
}

AnalogySet parse_analogies(std::string_view text, std::string_view name) {
  AnalogySet set;
  set.name = name;
  for (const Line& line : lines_of(text)) {
    if (line.text.starts_with(": ")) {
      set.sections.emplace_back(trim(line.text.substr(2)));
    } else if (line.text.starts_with("# ")) {
      continue;
    } else if (const Fields words = split_words(line.text); words.size() == 4) {
      if (set.sections.empty()) set.sections.emplace_back("unnamed");
      set.questions.push_back({{words[0], words[1], words[2], words[3]}, set.sections.size() - 1});
    } else {
      set.malformed_lines.push_back(line.number);
    }
  }
  if (set.questions.empty()) fail("{}: holds no analogy; write four words a line, as in `man king woman queen`", name);
  return set;
}

PairSet parse_pairs(std::string_view text, std::string_view name, PairScores scores) {
  std::vector<Line> lines = lines_of(text);
  // In a plain list, #word is a hashtag.
  std::erase_if(lines, [&](const Line& line) {
    return line.text.starts_with(scores == PairScores::required ? "#" : "# ") || trim(line.text) == "#";
  });
  PairSet best;
  for (const char separator : {'\t', ',', ';', ' '}) {
    if (lines.empty()) break;
    PairSet set = split_pairs(lines, separator, scores);
    if (set.pairs.empty()) continue;
    if (best.pairs.empty() || set.malformed_lines.size() < best.malformed_lines.size()) best = std::move(set);
  }
  if (best.pairs.empty()) {
    fail("{}: holds no word pair; write two words{} a line, separated by tabs, commas or spaces", name,
         scores == PairScores::required ? " and a score" : "");
  }
  best.name = name;
  return best;
}

}  // namespace shardvec
