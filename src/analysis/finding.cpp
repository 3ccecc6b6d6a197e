#include "analysis/finding.hpp"

#include "analysis/page.hpp"
#include "core/version.hpp"

namespace shardvec {

Finding::Finding(std::string_view command, std::string page_title, const Method& how,
                 const std::vector<std::string>& runs, Spread spread)
    : title(std::move(page_title)), spread_note(spread.explanation()), method(how), json(record_of(command, how)) {
  json["runs"] = runs;
  json["spread"] = spread.runs > 1 ? Json(spread_kind_names()[static_cast<size_t>(spread.kind)]) : Json();
}

std::string Finding::text() const {
  std::string out = headline + '\n';
  for (const Part& part : parts) {
    if (part.is_in_text && !part.table.empty()) out += fmt::format("\n{}:\n{}", part.title, part.table.text());
  }
  return spread_note.empty() ? out : fmt::format("{}\n{}\n", out, spread_note);
}

std::string Finding::page() const {
  std::string body = fmt::format("<p class=\"note\">{}</p>\n", escape_html(spread_note));
  for (const Part& part : parts) body += page_section(part.title, part.note, part.chart + part.table.html());
  ResultTable runs({"vectors"});
  for (const Json& name : json["runs"]) runs.add({name.get<std::string>()});
  body += page_section("Method", fmt::format("{} Measured with shardvec {}.", method.text, version()), runs.html());
  return whole_page(title, headline, body);
}

}  // namespace shardvec
