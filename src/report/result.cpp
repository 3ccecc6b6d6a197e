#include "report/result.hpp"
#include "core/bytes.hpp"
#include "core/error.hpp"

namespace shardvec {

Result::Result(std::string_view command, std::string page_title, const Runs& runs, Method how,
               std::optional<Spread> spread)
    : title(std::move(page_title)),
      run_names(runs.names),
      sources(*runs.provenances),
      method(spread ? spread->described(std::move(how)) : std::move(how)),
      json(record_of(command, method)),
      note(spread ? spell_settings(spread->explanation(), Spelling::flag) : "") {
  json["runs"] = run_names;
  for (const Provenance& run : sources) json["checksums"].push_back(checksum_text(run.checksum));
  json["spread"] = spread ? spread->name() : Json();
}

std::string Result::text() const {
  if (headline.empty()) return main_table.text();
  std::string out = headline + '\n';
  for (const Part& part : parts) {
    if (part.is_in_text && !part.table.empty()) out += fmt::format("\n{}:\n{}", part.title, part.table.text());
  }
  return note.empty() ? out : fmt::format("{}\n{}\n", out, note);
}

}  // namespace shardvec
