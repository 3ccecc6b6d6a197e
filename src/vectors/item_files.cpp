#include "vectors/item_files.hpp"

#include <fmt/ranges.h>

#include <cmath>

#include "core/error.hpp"
#include "core/text.hpp"
#include "corpus_tools/input.hpp"
#include "vectors/item_table.hpp"
#include "vectors/word_sets.hpp"

namespace shardvec {
namespace {

// The likeliest first.
std::vector<std::string> item_headings() {
  return {"item",  "items",  "stimulus", "stimuli",  "word",      "words", "term",
          "terms", "phrase", "phrases",  "sentence", "sentences", "token", "text"};
}

std::optional<size_t> find_item_column(const ItemTable& table, std::span<const std::string> headings) {
  for (const std::string& heading : headings) {
    if (const std::optional<size_t> column = table.find_column(heading)) return column;
  }
  return std::nullopt;
}

std::vector<std::string> cells_in_column(const ItemTable& table, size_t column) {
  std::vector<std::string> cells;
  for (const SheetRow& row : table.rows()) cells.emplace_back(row[column]);
  return cells;
}

std::vector<std::string> listed_items(const std::string& path, const RowChoice& choice,
                                      std::span<const std::string> headings, const Hooks& hooks) {
  const bool is_chosen = !choice.column.empty() || !choice.where.empty();
  if (!is_chosen && !ending_in({".csv", ".tsv"})(path)) return read_word_list(path);
  const std::string text = read_text_file(path);
  const ItemTable table(path, text, headings, 1, choice.where, hooks);
  const std::optional<size_t> column = find_item_column(table, headings);
  if (column || is_chosen) return cells_in_column(table, column ? *column : table.column(headings[0], "--column"));
  const std::vector<std::string> items = parse_word_column(text, ending_in({".tsv"})(path) ? "\t" : "\t;,");
  if (!items.empty()) {
    hooks.say(Level::warning, "{}: no column is headed 'item', so the items begin with '{}'; if that is wrong, {}",
              path, excerpt(items.front()), "give the column that heading");
  }
  return items;
}

std::vector<std::string> require_items(std::vector<std::string> items, const std::string& path) {
  if (std::ranges::all_of(items, &std::string::empty)) fail("{}: holds no item; write one a line or a row", path);
  return items;
}

std::optional<double> parse_rating(std::string cell) {
  constexpr std::string_view kMinusSign = "\xE2\x88\x92";
  if (cell.starts_with(kMinusSign)) cell.replace(0, kMinusSign.size(), "-");
  // A spreadsheet's other formats for a negative number.
  if (cell.starts_with('(') && cell.ends_with(')')) cell = '-' + cell.substr(1, cell.size() - 2);
  if (cell.size() > 1 && cell.ends_with('-')) cell = '-' + cell.substr(0, cell.size() - 1);
  const std::optional<double> value = parse_decimal(cell);
  return value && std::isfinite(*value) ? value : std::nullopt;
}

// As in 1,234, whose comma may be a decimal point or may set off thousands.
bool may_group_thousands(std::string_view cell) {
  const size_t first = cell.find_first_of("0123456789");
  const size_t comma = cell.find(',');
  return comma > first && comma - first <= 3 && cell[first] != '0' && cell.size() == comma + 4;
}

// A comma is a decimal point, unless the rest of the column casts doubt on that.
void check_commas(const ItemTable& table, size_t column, const std::string& path) {
  const SheetRow* with_comma = nullptr;
  bool has_point = false;
  bool has_whole = false;
  bool is_surely_decimal = table.separator() == ';';
  for (const SheetRow& row : table.rows()) {
    const std::string_view cell = row[column];
    if (!parse_rating(std::string(cell))) continue;
    if (cell.find(',') == kNowhere) {
      (cell.find('.') == kNowhere ? has_whole : has_point) = true;
    } else if (!may_group_thousands(cell)) {
      is_surely_decimal = true;
    } else if (with_comma == nullptr) {
      with_comma = &row;
    }
  }
  if (with_comma == nullptr || (!has_point && (is_surely_decimal || !has_whole))) return;
  fail("{}:{}: the comma in '{}' could be a decimal point or set off thousands; save the column with points only", path,
       with_comma->line, (*with_comma)[column]);
}

// A spreadsheet's last row of sums would outweigh all the ratings.
bool ends_with_total(std::span<const double> values) {
  constexpr size_t kFewestRows = 10;
  if (values.size() <= kFewestRows) return false;
  double sum = 0;
  double largest = 0;
  for (const double value : values.first(values.size() - 1)) {
    if (std::isnan(value)) continue;
    sum += value;
    largest = std::max(largest, std::abs(value));
  }
  return std::abs(sum) > 2 * largest && std::abs(values.back() - sum) < 0.01 * std::abs(sum);
}

Ratings::Column read_rated_column(const ItemTable& table, const std::string& target, const std::string& path,
                                  const Hooks& hooks) {
  const size_t column = table.column(target, "--target");
  check_commas(table, column, path);
  Ratings::Column rated{target, {}};
  std::vector<const SheetRow*> unrated;
  for (const SheetRow& row : table.rows()) {
    rated.values.push_back(parse_rating(std::string(row[column])).value_or(std::nan("")));
    if (std::isnan(rated.values.back())) unrated.push_back(&row);
  }
  if (ends_with_total(rated.values)) {
    hooks.say(Level::warning, "{}: line {} is left out, as its '{}' is the total of the rows above", path,
              table.rows().back().line, target);
    rated.values.back() = std::nan("");
  }
  if (unrated.empty()) return rated;
  const std::string first = fmt::format("line {} has '{}'", unrated[0]->line, excerpt((*unrated[0])[column]));
  if (unrated.size() == rated.values.size()) {
    fail("{}: the column '{}' holds no number ({}); give --target a column of plain numbers", path, target, first);
  }
  hooks.say(Level::warning, "{}: rows left out because '{}' is missing or not a number: {}; {}", path, target,
            format_count(unrated.size()), first);
  return rated;
}

// The only column that is mostly not numbers, and is not rated.
size_t only_text_column(const ItemTable& table, std::span<const std::string> targets, const std::string& path) {
  std::vector<std::string> candidates;
  size_t last = 0;
  for (size_t column = 0; column < table.header().size(); ++column) {
    const auto is_text = [&](const SheetRow& row) {
      return !row[column].empty() && !parse_rating(std::string(row[column]));
    };
    const auto is_here = [&](const std::string& target) { return table.find_column(target) == column; };
    const size_t texts = std::ranges::count_if(table.rows(), is_text);
    if (2 * texts <= table.rows().size() || std::ranges::any_of(targets, is_here)) continue;
    candidates.push_back(table.header()[column]);
    last = column;
  }
  if (candidates.size() == 1) return last;
  fail("{}: cannot tell which column holds the items; give --column one of [{}]", path,
       fmt::join(candidates.empty() ? table.header() : candidates, ", "));
}

}  // namespace

std::vector<std::string> read_items(const std::string& path, const RowChoice& choice, const Hooks& hooks) {
  const std::vector<std::string> headings = choice.column.empty() ? item_headings() : std::vector{choice.column};
  return require_items(listed_items(path, choice, headings, hooks), path);
}

std::vector<std::string> read_further_items(const std::string& path, const std::string& column, const Hooks& hooks) {
  std::vector<std::string> headings = item_headings();
  if (!column.empty()) headings.insert(headings.begin(), column);
  return require_items(listed_items(path, {}, headings, hooks), path);
}

Ratings read_ratings(const std::string& path, const RowChoice& choice, std::span<const std::string> targets,
                     const Hooks& hooks) {
  if (targets.empty()) fail<UsageError>("--target is missing: the heading of a column of ratings");
  const ItemTable table(path, read_text_file(path), targets, 2, choice.where, hooks);
  Ratings ratings{path, {}, {}};
  for (const std::string& target : targets) ratings.columns.push_back(read_rated_column(table, target, path, hooks));
  const std::optional<size_t> column =
      choice.column.empty() ? find_item_column(table, item_headings()) : table.column(choice.column, "--column");
  ratings.items =
      require_items(cells_in_column(table, column ? *column : only_text_column(table, targets, path)), path);
  return ratings;
}

}  // namespace shardvec
