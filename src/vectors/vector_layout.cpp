#include "vectors/vector_layout.hpp"

#include <algorithm>
#include <map>

#include "core/error.hpp"
#include "text/input/encoding.hpp"
#include "text/strings.hpp"
#include "text/tables/layout.hpp"

namespace shardvec {
namespace {

// The largest set of columns headed alike, as d1, d2... or 0, 1..., in that order. Others may then be added.
std::vector<size_t> numbered_columns(const Cells& header) {
  std::map<std::string, std::map<uint32_t, size_t>> stems;
  for (size_t column = 0; column < header.size(); ++column) {
    const std::string key = heading_key(header[column]);
    const size_t digits = key.find_last_not_of("0123456789") + 1;
    if (const auto number = parse_number<uint32_t>(key.substr(digits))) stems[key.substr(0, digits)][*number] = column;
  }
  std::vector<size_t> columns;
  for (const auto& [stem, numbered] : stems) {
    if (numbered.size() <= std::max<size_t>(columns.size(), stem == "d" ? 0 : 1)) continue;
    columns.clear();
    for (const auto& [number, column] : numbered) columns.push_back(column);
  }
  return columns;
}

std::optional<size_t> word_column(const TableLayout& table, const Cells& headings, const std::string& name) {
  if (const std::optional<size_t> headed = table.find_first(headings, name)) return headed;
  const std::vector<size_t> texts = table.columns_of_text();
  // A column before the words numbers the rows. The words may be numbers too.
  return texts.size() > 1 ? std::nullopt : std::optional(texts.empty() ? 0 : texts[0]);
}

// Vectors as a table, as shardvec, pandas, R and spreadsheets save one: a word and its values in each row.
std::optional<VectorLayout> table_layout(std::string_view start, const std::string& name) {
  // GloVe's first word may hold a separator, but its values are set apart by spaces alone. R would quote every word.
  const std::string_view first_line = start.substr(0, start.find('\n'));
  const Cells fields = split_fields(first_line);
  const bool is_spaced_row = fields.size() > 1 && std::all_of(fields.begin() + 1, fields.end(), parse_decimal) &&
                             (fields.size() > 2 || !is_digits(fields[1])) && first_line.find('\t') == kNowhere;
  const bool quotes_words = std::ranges::all_of(
      split_lines(start.substr(0, start.rfind('\n'))),
      [](const std::string& line) { return line.starts_with('"') && line.find("\" ", 2) != kNowhere; });
  if (is_spaced_row && !quotes_words) return std::nullopt;

  const Cells headings = split_fields("word words term terms token tokens item items");
  const TableLayout table =
      find_layout(start, {.usual = headings, .is_table = true, .allows_spaces = true, .is_ragged = true});
  const bool has_header = !table.header.empty();
  if (table.kinds.empty()) return std::nullopt;
  if (!has_header && !quotes_words && is_blank(table.dialect.separator)) return std::nullopt;
  const std::optional<size_t> words = word_column(table, headings, name);
  if (!words || (table.kinds[*words] == ColumnKind::blank && table.columns_of_numbers().size() > 1))
    return std::nullopt;
  VectorLayout layout{.format = VectorFormat::csv,
                      .header_bytes = table.heading_bytes,
                      .allows_decimal_commas = true,
                      .dialect = table.dialect,
                      .columns = has_header ? table.header.size() : table.kinds.size(),
                      .word_column = *words,
                      .value_columns = numbered_columns(table.header)};
  if (std::ranges::count(layout.value_columns, *words) > 0) {
    // R heads a first column of words V1.
    if (table.kinds[*words] < ColumnKind::word) return std::nullopt;
    std::erase(layout.value_columns, *words);
  }
  if (layout.value_columns.empty()) {
    for (size_t column = *words + 1; column < layout.columns; ++column) layout.value_columns.push_back(column);
  }
  const auto holds_text = [&](size_t column) { return table.kinds[column] > ColumnKind::number; };
  layout.dim = layout.value_columns.size();
  // Without a header, `cat 0,5` is GloVe with a decimal comma.
  const bool fits = layout.dim >= (has_header || quotes_words ? 1U : 2U) && layout.dim <= kMaxVectorDim;
  return fits && std::ranges::none_of(layout.value_columns, holds_text) ? std::optional(layout) : std::nullopt;
}

constexpr std::string_view kArrayMagic = "\x93NUMPY";

bool is_printable(char letter) { return is_gap(letter) || (letter >= ' ' && letter <= '~'); }

// Looks at the first few thousand bytes only.
bool is_plain_text(std::string_view text) {
  for (size_t at = 0; at < std::min<size_t>(text.size(), 4096);) {
    const size_t size = character_size(text.substr(at));
    if (size == 0 || (size == 1 && !is_printable(text[at]) && text[at] != '\n')) return false;
    at += size;
  }
  return true;
}

// Raw floats can spell a digit or a newline by chance, and a damaged text file must still be reported as text, so
// neither the first row's parsing nor its failing settles the matter alone.
bool rows_are_text(std::string_view rows, size_t dim) {
  const bool plain = is_plain_text(rows);
  if (plain && rows.size() >= 64) return true;
  std::string_view values = take_until(rows, '\n');
  take_field(values);
  const Cells fields = split_fields(values);
  if (fields.empty() || !parse_decimal(fields.back())) return false;
  return plain || (std::ranges::all_of(values, is_printable) && values.size() >= (fields.size() == dim ? 4 : 24));
}

[[noreturn]] void refuse_foreign(std::string_view start, const std::string& name) {
  if (start.starts_with("PAR1")) fail("{}: is a Parquet file; save the table as CSV", name);
  if (start.starts_with('\x80')) fail("{}: is a Python pickle; in gensim, export it with save_word2vec_format", name);
  if (start.starts_with("\x89SVPAK")) {
    fail("{}: is a pack, which holds no vectors and opens only as a plain file; give it uncompressed to `train`", name);
  }
  if (start.starts_with("\x89SVCKP") || start.starts_with("\x89SVVEC")) {
    fail("{}: is a checkpoint or a model, which opens only as a plain file; decompress it, and give its name", name);
  }
  // Its first numbers are the dimension, the window and the epochs.
  if (start.size() > 12 && start[0] != '\0' && start[3] == '\0' && start.substr(5, 3) == std::string_view("\0\0\0", 3))
    fail("{}: may be a fastText model from before 2017, which is not read; give the .vec file that came with it", name);
  fail(
      "{}: not a vector file: it begins '{}', which is neither a `rows dimensions` header nor a word with its values. "
      "Give word2vec binary or text, GloVe, fastText .vec, or a table of one column of words and the rest of numbers; "
      "`shardvec train` makes vectors from a corpus",
      name, excerpt(take_until(start, '\n')));
}

void set_shape(VectorLayout& layout, std::string_view rows, std::string_view dim, const std::string& name) {
  layout.rows = parse_number<uint32_t>(rows).value_or(0);
  layout.dim = parse_number<size_t>(dim).value_or(0);
  if (layout.rows == 0U || layout.dim == 0 || layout.dim > kMaxVectorDim) {
    fail("{}: its header claims {} rows of {} dimensions, which cannot be; copy or export the file again", name,
         excerpt(rows), excerpt(dim));
  }
}

// The header is a Python dictionary that ends in a newline.
VectorLayout array_layout(std::string_view start, const std::string& name) {
  const size_t end = start.find('\n', start.find('{'));
  if (end == kNowhere) fail("{}: the NumPy header is cut short; copy or export the file again", name);
  std::string header(start.substr(0, end));
  std::erase(header, ' ');
  const auto says = [&](std::string_view text) { return header.find(text) != kNowhere; };
  std::string_view shape = std::string_view(header).substr(std::min(header.size(), header.rfind('(') + 1));
  shape = take_until(shape, ')');
  const std::string_view rows = take_until(shape, ',');
  if (!(says("'descr':'<f4'") || says("'descr':'<f8'")) || !says("'fortran_order':False") || !is_digits(shape)) {
    fail("{}: is not a NumPy matrix of float32 or float64 in C order; save numpy.ascontiguousarray(matrix, 'float32')",
         name);
  }
  VectorLayout layout{.format = VectorFormat::npy, .header_bytes = end + 1, .may_have_words = false};
  layout.value_bytes = says("<f8") ? sizeof(double) : sizeof(float);
  set_shape(layout, rows, shape, name);
  return layout;
}

// One comma among points is damage, so the first row decides, unless it is all zeros.
bool allows_decimal_commas(std::string_view rows) {
  std::string_view values = take_until(rows, '\n');
  take_field(values);
  return values.find(',') != kNowhere || values.find_first_of("123456789") == kNowhere;
}

VectorLayout text_layout(std::string_view start, const std::string& name) {
  std::string_view rest = start;
  const std::string_view line = take_until(rest, '\n');
  const Cells fields = split_fields(line);
  if (fields.size() == 2 && is_digits(fields[0]) && is_digits(fields[1])) {
    VectorLayout layout{.header_bytes = start.size() - rest.size(),
                        .allows_decimal_commas = allows_decimal_commas(rest)};
    set_shape(layout, fields[0], fields[1], name);
    layout.format = rows_are_text(rest, layout.dim) ? VectorFormat::text : VectorFormat::binary;
    return layout;
  }
  if (std::optional<VectorLayout> table = table_layout(start, name)) return std::move(*table);

  VectorLayout layout{.allows_decimal_commas = allows_decimal_commas(start)};
  // The first word may be a phrase, but no value comes before a tab that follows it.
  const size_t word_fields = line.find('\t') == kNowhere ? 1 : split_fields(line.substr(0, line.find('\t'))).size();
  while (layout.dim + word_fields < fields.size() && parse_decimal(fields[fields.size() - 1 - layout.dim]))
    ++layout.dim;
  layout.may_lack_words =
      layout.dim + 1 == fields.size() && trim_gaps(line).find(' ') == kNowhere && parse_decimal(fields[0]);
  layout.may_have_words = layout.dim > 0 && (!layout.may_lack_words || is_digits(fields[0]));
  // A sentence that ends in a number is no row.
  const bool is_mostly_values = layout.dim > 0 && (2 * layout.dim >= fields.size() || word_fields > 1);
  if (layout.dim >= kMaxVectorDim || !(is_mostly_values || layout.may_lack_words)) refuse_foreign(start, name);
  return layout;
}

}  // namespace

bool needs_decoding(std::string_view start) {
  const bool has_mac_lines =
      start.find('\n') == kNowhere && start.find('\r') < start.size() - 1 && is_plain_text(start);
  return has_mac_lines || start.starts_with("\xFF\xFE") || start.starts_with("\xFE\xFF");
}

VectorLayout detect_layout(std::string_view start, const std::string& name) {
  if (start.starts_with(kArrayMagic)) return array_layout(start, name);
  const size_t first = start.find_first_not_of("\r\n", start.starts_with("\xEF\xBB\xBF") ? 3 : 0);
  if (first == kNowhere) fail("{}: is empty; give a file of vectors", name);
  VectorLayout layout = text_layout(start.substr(first), name);
  layout.header_bytes += first;
  return layout;
}

}  // namespace shardvec
