// Tables: a document is a row, or with --word-rows the rows up to a blank one.
#include <fmt/ranges.h>

#include "corpus_tools/records/format.hpp"
#include "text/input/encoding.hpp"
#include "text/strings.hpp"
#include "text/tables/layout.hpp"

namespace shardvec {
namespace {

// Of the bracket, quoted string or bare word that starts the text. kNowhere if a string is not closed.
size_t list_part_size(std::string_view text) {
  if (text[0] == '[' || text[0] == ']') return 1;
  if (text[0] != '\'' && text[0] != '"') return text.find_first_of("[], \n", 1);
  for (size_t at = 1; at < text.size(); at += text[at] == '\\' ? 2 : 1) {
    if (text[at] == text[0]) return at + 1;
  }
  return kNowhere;
}

bool is_quoted(std::string_view part) { return part[0] == '\'' || part[0] == '"'; }
bool is_missing(std::string_view part) { return part == "None" || part == "nan" || part == "null"; }

// Empty if the cell is not one list.
std::vector<std::string_view> list_parts(std::string_view cell) {
  std::vector<std::string_view> parts;
  for (size_t depth = 0; !cell.empty();) {
    const size_t size = list_part_size(cell);
    if (size == kNowhere) break;
    const std::string_view part = parts.emplace_back(cell.substr(0, size));
    if (part == "[") {
      ++depth;
    } else if (part == "]") {
      if (--depth == 0) return size == cell.size() ? parts : std::vector<std::string_view>();
    } else if (!is_quoted(part) && !is_missing(part) && part.find_first_not_of("-.0123456789") != kNowhere) {
      break;
    }
    cell.remove_prefix(std::min(cell.find_first_not_of(", \n", size), cell.size()));
  }
  return {};
}

// A list in a table's cell, as pandas writes one: ['the', 'cat'], NumPy's ['the' 'cat'], JSON's, or lists of those.
// False, with nothing added, if the cell is not wholly such a list.
bool add_list_cell(std::string_view cell, std::string_view row, Documents& documents) {
  cell = trim(cell);
  if (!cell.starts_with('[') || !cell.ends_with(']') || cell == "[...]") return false;
  const std::vector<std::string_view> parts = list_parts(cell);
  if (std::ranges::count(parts, "...") > 0) {
    documents.malformed(row, "NumPy left out the middle of this list; turn the arrays into lists before saving them");
    return true;
  }
  for (const std::string_view part : parts) {
    if (part == "[" || part == "]") {
      documents.end_list();
    } else if (!is_missing(part)) {
      documents.add_item(is_quoted(part) ? unescaped(part.substr(1, part.size() - 2)) : part);
    }
  }
  return !parts.empty();
}

// A few lines of prose may be alike by chance.
constexpr size_t kFewestPlainRows = 5;

class Rows {
 public:
  Rows(const std::string& name, const TableLayout& layout, const ReadSettings& settings, Fields& fields)
      : fields_(fields), dialect_(layout.dialect), header_row_(layout.header_row), are_words_(settings.word_rows) {
    for (size_t index = 0; index < fields.text_fields().size(); ++index) {
      const std::optional<size_t> column = layout.find_column(fields.text_fields()[index], name);
      if (!column) continue;
      fields.saw_text_field(index);
      text_columns_.push_back(*column);
    }
    for (const std::string& field : fields.filter_fields()) {
      const std::optional<size_t> column = layout.find_column(field, name);
      if (!column) {
        fail<Unreadable>("{}: {} needs the column '{}', but the columns are {}", name,
                         fields.option_of(filter_columns_.size()), field, layout.labels(layout.all_columns()));
      }
      filter_columns_.push_back(*column);
    }
    // Unless the user vouches for it, a short row may be half of one that has an unquoted line break.
    fewest_cells_ = settings.short_rows ? 0 : layout.header.size();
    // Cells past the header's are the rest of a text that holds the separator, unless the header left room for them.
    TableRow header;
    std::string_view text = header_row_;
    header.take(text, dialect_);
    columns_ = std::max(layout.header.size(), header.size());
  }

  size_t whole_records(std::string_view text) const {
    TableRow row;
    size_t whole = 0;
    for (std::string_view rest = text; !rest.empty();) {
      row.take(rest, dialect_);
      if (!row.is_open() && (!are_words_ || row.filled_size() == 0)) whole = text.size() - rest.size();
      if (row.is_open()) break;
    }
    return whole;
  }

  void extract(std::string_view text, Documents& documents) const {
    TableRow row;
    for (bool is_open = false; !text.empty();) {
      row.take(text, dialect_);
      if (is_wanted(row, documents)) {
        if (!std::exchange(is_open, true)) documents.begin(row.text());
        add_text(row, documents);
      }
      if (is_open && (!are_words_ || row.filled_size() == 0 || text.empty())) {
        documents.end();
        is_open = false;
      }
    }
  }

 private:
  bool is_wanted(const TableRow& row, Documents& documents) const {
    const std::string_view line = row.text();
    const bool is_misfit = row.filled_size() > columns_ || row.size() < fewest_cells_;
    if (row.is_faulty()) {
      documents.malformed(
          line, "a quoted cell is not closed at its end (if quotation marks are plain text here, give ⟦no-quotes⟧)");
    } else if (row.filled_size() == 0) {
      // As for pandas and R, a row of blank cells is a record, and a blank line is not.
      return !are_words_ && !trim(line).empty() && !fields_.has_conditions();
    } else if (is_misfit ? row.is_comment() : columns_ > 1 && without_padding(line) == trim(header_row_)) {
      documents.note("heading_rows", line);
    } else if (is_misfit) {
      const char* hint = row.size() < columns_ ? " (if rows leave out their empty cells, give ⟦short-rows⟧)" : "";
      documents.malformed(line,
                          fmt::format("the table has {} columns, but this row has {}{}", columns_, row.size(), hint));
    } else {
      return fields_.accepts(line, documents, [&](size_t field) { return Cells{row.cell(filter_columns_[field])}; });
    }
    return false;
  }

  void add_text(const TableRow& row, Documents& documents) const {
    for (const size_t column : text_columns_) {
      const std::string cell = row.cell(column);
      if (are_words_) {
        documents.add(cell + ' ');
        continue;
      }
      if (!add_list_cell(cell, row.text(), documents)) documents.add(cell);
      documents.end_sentence();
    }
  }

  const Fields& fields_;
  Dialect dialect_;
  std::string header_row_;
  size_t columns_ = 0;
  bool are_words_;
  size_t fewest_cells_ = 0;
  std::vector<size_t> text_columns_;
  std::vector<size_t> filter_columns_;
};

[[noreturn]] void refuse_table(const std::string& name, const TableLayout& layout, const Fields& fields) {
  const std::vector<size_t> phrases = layout.columns_between(ColumnKind::phrase, ColumnKind::phrase);
  const std::vector<size_t> texts = phrases.empty() ? layout.columns_of_text() : phrases;
  const std::string label = layout.labels(std::array{texts.empty() ? 0 : texts[0]});
  const bool has_header = !layout.header_row.empty();
  fail<Unreadable>(
      "{}: it is a table, and has no column '{}'; its columns are {}. Name the text's, as in {}⟦text-field⟧ '{}'{}{}; "
      "or give ⟦input-format⟧ lines to pack every cell",
      name, fmt::join(fields.text_fields(), "' or '"), layout.labels(layout.all_columns()),
      has_header ? "" : "⟦no-header⟧ ", label.substr(1, label.size() - 2),
      has_header || layout.dialect.separator != '\t' ? "" : " ⟦no-quotes⟧",
      phrases.empty() ? ", with ⟦word-rows⟧ if each row is one word of a sentence" : "");
}

}  // namespace

FoundRecords find_table(const std::string& name, std::string_view head, bool is_table, const ReadSettings& settings,
                        Fields& fields) {
  is_table |= settings.no_header || settings.word_rows;
  const bool is_expected = is_table || fields.are_chosen();
  TableLayout layout = find_layout(head, {.named = fields.text_fields(),
                                          .is_table = is_expected,
                                          .fewest_rows = is_expected ? 2 : kFewestPlainRows,
                                          .may_have_header = !settings.no_header,
                                          .has_quotes = !settings.no_quotes});
  const bool is_lone = layout.dialect.separator == '\n';
  if (trim(head).empty() || (is_lone && !is_table && (!is_expected || layout.header.empty()))) return {};
  while (settings.no_header && layout.header.size() < layout.kinds.size())
    layout.header.push_back(std::to_string(layout.header.size() + 1));
  const auto is_there = [&](const std::string& field) { return layout.find_column(field, name).has_value(); };
  if (std::ranges::none_of(fields.text_fields(), is_there)) refuse_table(name, layout, fields);
  const auto rows = std::make_shared<const Rows>(name, layout, settings, fields);
  return RecordFormat{std::bind_front(&Rows::whole_records, rows), std::bind_front(&Rows::extract, rows), true,
                      layout.heading_bytes, layout.title_rows};
}

}  // namespace shardvec
