#include "text/tables/trials.hpp"

#include <cmath>

#include "core/error.hpp"
#include "text/spelling/unicode.hpp"
#include "text/strings.hpp"
#include "text/tables/sheet.hpp"
#include "text/text_files.hpp"

namespace shardvec {
namespace {

size_t column_by_name(const TrialTable& table, size_t trial) {
  const std::string& chosen = table.chosen[trial];
  const auto first = [&](auto matches) {
    const auto found = std::ranges::find_if(table.options, matches);
    return found == table.options.end() || chosen.empty() ? kNowhere : found - table.options.begin();
  };
  size_t column = first([&](const auto& option) { return option.cells[trial] == chosen; });
  if (column == kNowhere)
    column = first([&](const auto& option) { return lower_case(option.cells[trial], {}) == lower_case(chosen, {}); });
  if (column == kNowhere && !cell_number(chosen))
    column = first([&](const auto& option) { return heading_key(option.heading) == heading_key(chosen); });
  return column;
}

}  // namespace

std::string TrialTable::place_of(size_t trial) const {
  return lines.empty() ? fmt::format("trial {}", trial + 1) : fmt::format("line {}", lines[trial]);
}

TrialTable read_trials(const std::string& path, const TrialColumns& columns, std::span<const std::string> where,
                       const std::string& encoding, const Hooks& hooks) {
  Sheet sheet(input_name(path), read_text_file(path, encoding), {.named = columns.option, .is_table = true}, hooks);
  if (sheet.rows().empty()) fail("{}: has no trial; write one a row", sheet.name());
  sheet.choose_rows(where);
  std::vector<size_t> used;
  const auto cells_in = [&](const std::string& heading, std::string_view option) {
    const size_t column = used.emplace_back(sheet.column(heading, option));
    if (std::ranges::count(used, column) > 1)
      fail<UsageError>("{}: the column '{}' is named twice; give {} another", sheet.name(), heading, option);
    Cells cells = sheet.cells_in(column);
    // As R and spreadsheets mark a gap. "None" and the like may be options.
    std::ranges::replace_if(
        cells,
        [](const std::string& cell) {
          return is_among(cell, {"NA", "NaN", "#N/A"});
        },
        "");
    return cells;
  };
  TrialTable table{sheet.name()};
  for (const std::string& heading : columns.option) table.options.push_back({heading, cells_in(heading, "⟦option⟧")});
  const bool are_new = columns.chosen.empty();
  if (!are_new) table.chosen = cells_in(columns.chosen, "⟦chosen⟧");
  if (!columns.subject.empty() &&
      (!are_new || is_column_number(columns.subject) || sheet.find_column({&columns.subject, 1})))
    table.subjects = cells_in(columns.subject, "⟦subject⟧");
  for (const Sheet::Row& row : sheet.rows()) table.lines.push_back(row.line);
  return table;
}

std::vector<size_t> chosen_columns(const TrialTable& table) {
  const auto last = static_cast<double>(table.options.size());
  std::vector<size_t> named;
  std::vector<size_t> placed;
  bool has_zero = false;
  bool has_last = false;
  for (size_t trial = 0; trial < table.size(); ++trial) {
    named.push_back(column_by_name(table, trial));
    const double place = cell_number(table.chosen[trial]).value_or(-1);
    placed.push_back(place >= 1 && place <= last && place == std::floor(place) ? static_cast<size_t>(place) - 1
                                                                               : kNowhere);
    has_zero |= place == 0;
    has_last |= place == last;
  }
  const bool are_places = std::ranges::count(placed, kNowhere) < std::ranges::count(named, kNowhere);
  if (are_places && has_zero && !has_last) {
    fail(
        "{}: the choices include 0 and never {}, but positions count from 1; add 1 to each, or give ⟦chosen⟧ the "
        "options' names",
        table.name, last);
  }
  std::vector<size_t> columns = are_places ? placed : named;
  std::vector<size_t> strays;
  for (size_t trial = 0; trial < table.size(); ++trial) {
    if (columns[trial] != kNowhere && table.options[columns[trial]].cells[trial].empty()) columns[trial] = kNowhere;
    if (columns[trial] == kNowhere && !table.chosen[trial].empty()) strays.push_back(trial);
  }
  if (strays.size() > table.size() - std::ranges::count(columns, kNowhere)) {
    fail(
        "{}: most choices are not among the options ({} has '{}'); give ⟦chosen⟧ a column of the options' names, or of "
        "their positions from 1 to {}",
        table.name, table.place_of(strays[0]), excerpt(table.chosen[strays[0]]), last);
  }
  return columns;
}

}  // namespace shardvec
