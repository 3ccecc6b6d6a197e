#include "core/version.hpp"
#include "report/result.hpp"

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

std::string page_section(const Result::Part& part) {
  return fmt::format("<h2>{}</h2>\n<p class=\"note\">{}</p>\n{}{}", escape_html(part.title), escape_html(part.note),
                     part.chart.html(part.title), part.table.html());
}

}  // namespace

std::string Result::page() const {
  std::string out =
      fmt::format("{0}<title>{1}</title>\n<h1>{1}</h1>\n<p class=\"lead\">{2}</p>\n<p class=\"note\">{3}</p>\n",
                  kPageHead, escape_html(title), escape_html(headline), escape_html(note));
  if (headline.empty()) out += main_table.html();
  for (const Part& part : parts) out += page_section(part);
  ResultTable runs(std::vector<std::string>{"vectors"});
  for (const std::string& name : run_names) runs.add({name});
  return out + page_section({"Method", fmt::format("{} Measured with shardvec {}.", method.text(), version()), runs}) +
         "</html>\n";
}

}  // namespace shardvec
