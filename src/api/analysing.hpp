// What the calls of every analysis share: their settings and runs on the way in, and their results on the way out.
#pragma once

#include "analysis/items/items.hpp"
#include "api/boundary.hpp"
#include "shardvec/findings.hpp"

namespace shardvec::api {

inline constexpr std::string_view kOnlyForFiles = "is for a table in a file; choose the items before passing them";

// Calls `work` with the settings and the hooks. `lists` names the settings whose files can stand for an argument, each
// with whether that was given; the first is the table whose rows the settings may choose.
template <class Chosen>
auto analyse(const Settings& settings, const Monitor& monitor,
             std::initializer_list<std::pair<const char*, bool>> lists, auto work) {
  return for_caller([&] {
    auto chosen = with_settings<Chosen>(settings);
    if constexpr (requires { chosen.common; }) share_conditions(chosen.common.rows, chosen.common.vectors);
    for (const auto& [file, has_argument] : lists) {
      if (has_argument && settings.contains(file))
        fail<UsageError>("{} names a file, which would replace the list that is given too; leave one out", file);
    }
    if constexpr (requires { chosen.rows; }) {
      share_conditions(chosen.rows, chosen.vectors);
      if (!settings.contains(lists.begin()->first)) refuse_unused(chosen.rows, settings, kOnlyForFiles);
    }
    return work(std::as_const(chosen), hooks_for(monitor));
  });
}

// Borrows the vectors.
inline Runs runs_of(std::span<const WordVectors> given, const RunsSettings& settings, std::string_view name = "run",
                    RunsFor use = RunsFor::measuring) {
  std::vector<Provenance> known;
  for (const WordVectors& run : given) {
    known.push_back(Internals::shared(run)->provenance);
    known.back().name = fmt::format("{} {}", name, known.size());
  }
  return Runs::of(
      known, [given, known](size_t run) { return Internals::space(given[run], known[run].name); }, settings.spread,
      use);
}

Forms forms_of(const Result& result);
// For an answer that is one table.
Forms forms_of(const ResultTable& table, const Json& json);

inline Estimate estimate_of(const Json& row, const std::string& key) {
  const Stated summary = figure_in(row, key);
  const Json& spread = row[key + "_spread"];
  return {summary.centre, summary.deviation, summary.low, summary.high,
          spread.is_null() ? std::vector{summary.centre} : spread["values"].get<std::vector<double>>()};
}

}  // namespace shardvec::api
