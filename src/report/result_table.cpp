#include "report/result_table.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "text/strings.hpp"
#include "text/tables/row.hpp"

namespace shardvec {
namespace {

Json cell_at(const Json& row, std::string_view path) {
  if (path.empty() || row.is_null()) return row;
  const std::string key(take_until(path, '/'));
  return cell_at(row.is_array() ? row.at(std::stoul(key)) : row.at(key), path);
}

std::string cell_text(const Json& cell, bool csv) {
  if (cell.is_boolean()) return cell_text(cell == true ? "yes" : "no", csv);
  if (cell.is_string()) return csv ? csv_field(cell.get<std::string>()) : cell.get<std::string>();
  if (cell.is_number_integer()) return std::to_string(cell.get<int64_t>());
  const double value = number_or_nan(cell);
  if (std::isnan(value)) return csv ? "" : "-";
  return fmt::format("{:.{}f}", value, csv ? 6 : 4);
}

size_t characters(std::string_view text) {
  return std::ranges::count_if(text, [](char byte) { return (byte & 0xC0) != 0x80; });
}

}  // namespace

ResultTable::ResultTable(const Json& rows, const ResultColumns& columns, const char* nested) {
  for (const ResultColumn& column : columns) headings_.push_back(column.heading);
  for (const Json& outer : rows) {
    for (size_t place = 0; place < (nested == nullptr ? 1 : outer.at(nested).size()); ++place) {
      const Json& row = nested == nullptr ? outer : outer[nested][place];
      std::vector<Cell>& cells = rows_.emplace_back();
      cells.reserve(columns.size());
      for (const auto& [heading, path] : columns) {
        const bool is_outer = path.starts_with("../");
        cells.push_back(path == "#" ? Json(place + 1) : is_outer ? cell_at(outer, path.substr(3)) : cell_at(row, path));
      }
    }
  }
}

std::string ResultTable::text() const {
  if (rows_.empty()) return "";
  std::vector<std::vector<std::string>> lines = {headings_};
  for (const std::vector<Cell>& row : rows_) {
    std::vector<std::string>& line = lines.emplace_back();
    for (const Cell& cell : row) line.push_back(cell_text(cell, false));
  }
  std::vector<size_t> widths(headings_.size());
  for (const std::vector<std::string>& line : lines) {
    for (size_t i = 0; i < widths.size(); ++i) widths[i] = std::max(widths[i], characters(line[i]));
  }
  std::string out;
  for (const std::vector<std::string>& line : lines) {
    for (size_t i = 0; i < widths.size(); ++i) {
      const std::string padding(widths[i] - characters(line[i]), ' ');
      out += holds_words(i) ? line[i] + padding : padding + line[i];
      out += "  ";
    }
    out.erase(out.find_last_not_of(' ') + 1);
    out += '\n';
  }
  return out;
}

std::string ResultTable::csv() const {
  std::string out = fmt::format("{}\n", fmt::join(headings_, ","));
  for (const std::vector<Cell>& row : rows_) {
    for (const Cell& cell : row) out += cell_text(cell, true) + ',';
    out.back() = '\n';
  }
  return out;
}

std::string ResultTable::html() const {
  if (rows_.empty()) return "";
  const auto element = [&](std::string_view tag, size_t column, std::string_view text) {
    return fmt::format("<{0}{1}>{2}</{0}>", tag, holds_words(column) ? "" : R"( class="number")", escape_html(text));
  };
  std::string out = R"(<div class="table"><table><tr>)";
  for (size_t i = 0; i < headings_.size(); ++i) out += element("th", i, headings_[i]);
  for (const std::vector<Cell>& row : rows_) {
    out += "</tr>\n<tr>";
    for (size_t i = 0; i < row.size(); ++i) out += element("td", i, cell_text(row[i], false));
  }
  return out + "</tr></table></div>\n";
}

std::string escape_html(std::string_view text) {
  std::string escaped;
  for (const char letter : text) {
    if (std::string_view("&<>\"'").find(letter) == std::string_view::npos) {
      escaped += letter;
    } else {
      escaped += fmt::format("&#{};", int{letter});
    }
  }
  return escaped;
}

double number_or_nan(const Json& value) { return value.is_number() ? value.get<double>() : std::nan(""); }

}  // namespace shardvec
