// Tables: a document is a row, or with --word-rows the rows up to a blank one.
#include <fmt/ranges.h>

#include "corpus_tools/records/documents.hpp"
#include "corpus_tools/records/list_cell.hpp"
#include "text/strings.hpp"
#include "text/tables/layout.hpp"

namespace shardvec {
namespace {

// A few lines of prose may be alike by chance.
constexpr size_t kFewestPlainRows = 5;

class Rows : public RecordFormat {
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
        fail<Unreadable>("{}: ⟦where⟧ needs the column '{}', but the columns are {}", name, field,
                         layout.labels(layout.all_columns()));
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

  bool has_fields() const override { return true; }

  size_t whole_records(std::string_view text) const override {
    TableRow row;
    size_t whole = 0;
    for (std::string_view rest = text; !rest.empty();) {
      row.take(rest, dialect_);
      if (!row.is_open() && (!are_words_ || row.filled_size() == 0)) whole = text.size() - rest.size();
      if (row.is_open()) break;
    }
    return whole;
  }

  void extract(std::string_view text, Documents& documents) const override {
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
      return false;
    } else if (is_misfit ? row.is_comment() : columns_ > 1 && without_padding(line) == trim(header_row_)) {
      documents.note(Note::heading_row, line);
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
      "or "
      "give ⟦input-format⟧ lines to pack every cell",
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
  return {std::make_unique<Rows>(name, layout, settings, fields), layout.heading_bytes, layout.title_rows};
}

}  // namespace shardvec
