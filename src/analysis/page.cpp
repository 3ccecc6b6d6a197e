#include "analysis/page.hpp"

#include <fmt/core.h>

#include "analysis/chart.hpp"
#include "analysis/result_table.hpp"

namespace shardvec {
namespace {

constexpr std::string_view kPageHead = R"(<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<style>
body { font: 15px/1.5 system-ui, sans-serif; color: #1c2430; background: #fff; max-width: 820px; margin: 2em auto;
  padding: 0 1em; overflow-wrap: anywhere }
h2 { margin: 1.8em 0 .3em; font-size: 1.2em }
.lead { font-size: 1.15em }
.note { color: #55606e; font-size: .92em }
.key { margin-right: 1.2em; display: inline-block }
.table { overflow-x: auto }
table { font-size: 14px; border-collapse: collapse; margin: .6em 0; font-variant-numeric: tabular-nums; overflow-wrap: normal }
th, td { padding: .2em .9em .2em 0; text-align: left; border-bottom: 1px solid #e3e7ec }
td { max-width: 14em; overflow-wrap: break-word }
.number { text-align: right; white-space: nowrap }
svg { width: 100%; font-size: 12px; fill: #1c2430; break-inside: avoid }
text { stroke: #fff; stroke-width: 3px; stroke-linejoin: round; paint-order: stroke }
.axes { fill: #55606e }
.grid { stroke: #e3e7ec }
</style>
)";

}  // namespace

std::string whole_page(std::string_view title, std::string_view lead, std::string_view body) {
  return fmt::format("{0}<title>{1}</title>\n<h1>{1}</h1>\n<p class=\"lead\">{2}</p>\n{3}</html>\n", kPageHead,
                     escape_html(title), escape_html(lead), body);
}

std::string page_section(std::string_view title, std::string_view note, std::string_view body) {
  return fmt::format("<h2>{}</h2>\n<p class=\"note\">{}</p>\n{}", escape_html(title), escape_html(note), body);
}

std::string page_legend(std::span<const std::string> names) {
  std::string out = "<p class=\"note\">";
  for (size_t series = 0; series < names.size(); ++series) {
    out += fmt::format(R"(<span class="key"><span style="color:{}">&#9679;</span> {}</span>)", series_colour(series),
                       escape_html(names[series]));
  }
  return out + "</p>\n";
}

}  // namespace shardvec
