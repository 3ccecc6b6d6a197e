#include "text/tables/lists.hpp"

#include <cmath>

#include "core/error.hpp"
#include "core/text.hpp"
#include "text/spelling/unicode.hpp"
#include "text/strings.hpp"
#include "text/tables/sheet.hpp"

namespace shardvec {
namespace {

// The likeliest first.
Cells item_headings() {
  return split_fields(
      "item items stimulus stimuli word words term terms phrase phrases sentence sentences token tokens text");
}

size_t item_column(const Sheet& table, const RowChoice& choice, std::span<const size_t> rated = {}) {
  if (!choice.column.empty() && (!choice.may_lack_column || table.find_column({&choice.column, 1})))
    return table.column(choice.column, "⟦column⟧");
  if (const std::optional<size_t> headed = table.find_column(item_headings())) return *headed;
  std::vector<size_t> columns = table.layout().columns_of_text();
  if (columns.empty()) columns = table.layout().all_columns();
  std::erase_if(columns, [&](size_t column) { return std::ranges::count(rated, column) > 0; });
  if (columns.size() == 1) return columns[0];
  if (table.rows().size() == 1 && table.layout().header.empty())
    fail("{}: its one line has several cells, between commas or the like; write one item a line", table.name());
  fail("{}: cannot tell which column holds the items; head one of {} `item`, or name it with ⟦column⟧", table.name(),
       table.layout().labels(columns));
}

// "cat, dog, yak", but no sentence.
bool is_run_of_items(std::string_view line, size_t fewest) {
  size_t items = 0;
  for (size_t end = 0; end != kNowhere; ++items) {
    end = line.find_first_of(",;");
    if (split_fields(line.substr(0, end)).size() > 2) return false;
    line.remove_prefix(std::min(end, line.size() - 1) + 1);
    if (line.empty()) end = kNowhere;
  }
  return items >= fewest;
}

// With no header and one column, only the lines themselves can tell that they are not each an item.
void refuse_doubtful_list(const Sheet& table, std::string_view text, bool is_sheet) {
  const Cells items = table.cells_in(0);
  const auto refuse = [&](std::string_view doubt, std::string_view remedy) {
    fail("{}: it begins '{}', and {}; {}, or, if each line is one item, put the heading `item` above them",
         table.name(), excerpt(items[0]), doubt, remedy);
  };
  const auto is_run = [&](const std::string& item) {
    return !item.empty() && is_run_of_items(item, items.size() == 1 ? 2 : 3);
  };
  if (2 * static_cast<size_t>(std::ranges::count_if(items, is_run)) > items.size())
    refuse("seems to have commas between its items", "write one item a line");
  if (!find_layout(text, {.fewest_rows = 3, .allows_spaces = true}).columns_of_numbers().empty() &&
      std::ranges::none_of(items, [](auto& item) { return cell_number(item).has_value(); }))
    refuse("seems to have a column of numbers", "put tabs or commas between the columns");
  const bool is_only_label =
      std::all_of(items.begin() + 1, items.end(), [](auto& item) { return !item.ends_with(':'); });
  if (items[0].starts_with('#') && items[0].find(' ') != kNowhere)
    refuse("that may be a comment", "put a space after the #");
  const auto is_lower = [](const std::string& item) { return lower_case(item, {}) == item; };
  const bool stands_out = is_sheet && !is_lower(items[0]) && std::all_of(items.begin() + 1, items.end(), is_lower);
  const bool stands_apart = items.size() > 2 && table.rows()[1].line > table.rows()[0].line + 1 &&
                            table.rows().back().line - table.rows()[1].line + 2 == items.size();
  if (items.size() > 2 && (stands_out || stands_apart || (items[0].ends_with(':') && is_only_label)))
    refuse("that may be a header or a title", "remove that line");
}

}  // namespace

std::vector<std::string> read_items(const std::string& path, const RowChoice& choice,
                                    const std::optional<std::string>& encoding, const Hooks& hooks) {
  const std::string text = read_text_file(path, encoding);
  const bool is_sheet =
      ending_in({".csv", ".tsv"})(path) || !choice.where.empty() || (!choice.column.empty() && !choice.may_lack_column);
  Sheet table(input_name(path), text,
              {.named = choice.column.empty() ? Cells() : Cells{choice.column},
               .usual = item_headings(),
               .is_table = is_sheet || text.find('\t') != kNowhere},
              hooks);
  if (table.rows().empty()) fail("{}: holds no item; write one a line or a row", table.name());
  const size_t column = item_column(table, choice);
  if (table.width() == 1 && table.layout().header.empty() && !is_column_number(choice.column))
    refuse_doubtful_list(table, text, is_sheet);
  if (table.width() > 1)
    hooks.say(Level::info, "{}: the items are in column {}", table.name(), table.layout().labels({&column, 1}));
  table.choose_rows(choice.where);
  return table.cells_in(column);
}

std::vector<std::string> read_words(const std::string& path, const std::optional<std::string>& encoding,
                                    const Hooks& hooks) {
  Cells words = read_items(path, {}, encoding, hooks);
  if (const size_t blank = std::erase(words, ""); blank > 0)
    hooks.say(Level::warning, "{}: rows without a word: {}", path, blank);
  if (words.empty()) fail("{}: holds no word; write one word a line", path);
  return words;
}

Ratings read_ratings(const std::string& path, const RowChoice& choice, std::span<const std::string> targets,
                     const std::string& encoding, const Hooks& hooks) {
  if (targets.empty()) fail<UsageError>("⟦target⟧ is missing: the heading of a column of ratings");
  Sheet table(
      path, read_text_file(path, encoding),
      {.named = {targets.begin(), targets.end()}, .usual = item_headings(), .is_table = true, .allows_spaces = true},
      hooks);
  if (table.rows().empty()) fail("{}: has no row of ratings; write one item a row", path);
  table.choose_rows(choice.where);
  Ratings ratings{path, {}, {}};
  std::vector<size_t> rated;
  for (const std::string& target : targets) {
    const size_t column = rated.emplace_back(table.column(target, "⟦target⟧"));
    const std::vector<double>& values =
        ratings.columns.emplace_back(Ratings::Column{target, table.numbers_in(column)}).values;
    const auto is_unrated = [](double value) { return std::isnan(value); };
    const size_t unrated = std::ranges::count_if(values, is_unrated);
    if (unrated == 0) continue;
    const Sheet::Row& row = table.rows()[std::ranges::find_if(values, is_unrated) - values.begin()];
    const std::string first = fmt::format("line {} has '{}'", row.line, excerpt(row[column]));
    if (unrated == values.size())
      fail("{}: the column '{}' holds no number ({}); give ⟦target⟧ a column of plain numbers", path, target, first);
    hooks.say(Level::warning, "{}: rows left out because '{}' is missing: {}; {}", path, target, format_count(unrated),
              first);
  }
  ratings.items = table.cells_in(item_column(table, choice, rated));
  return ratings;
}

}  // namespace shardvec
