#include "report/runs.hpp"

#include "core/error.hpp"
#include "core/json.hpp"

namespace shardvec {
namespace {

void refuse_twice(std::span<const Provenance> all, size_t run) {
  const uint64_t own = all[run].run_checksum();
  for (const Provenance& other : all) {
    if (own == 0 || &other == &all[run] || other.run_checksum() != own) continue;
    fail<UsageError>("{} and {} are one run, given twice, which would understate the spread; give it once", other.name,
                     all[run].name);
  }
}

}  // namespace

Runs Runs::of(std::vector<Provenance> known, std::function<WordSpace(size_t)> open, std::optional<SpreadKind> kind,
              RunsFor use) {
  if (known.empty()) fail<UsageError>("there are no vectors; give one run or more");
  std::vector<std::string> names;
  std::vector<Json> reports;
  for (const Provenance& run : known) {
    if (is_context(run) && !std::ranges::all_of(known, is_context))
      fail<UsageError>("{}: these are context vectors, which are no run like the others; leave them out", run.name);
    if (use == RunsFor::measuring) refuse_twice(known, names.size());
    names.push_back(run.name);
    reports.push_back(run.run());
  }
  const auto all = std::make_shared<std::vector<Provenance>>(std::move(known));
  const auto open_once = [all, use, open = std::move(open)](size_t run) {
    WordSpace space = open(run);
    if (std::exchange((*all)[run], space.provenance()).checksum == 0 && use == RunsFor::measuring)
      refuse_twice(*all, run);
    return space;
  };
  return {{names.size(), open_once}, names, kind.value_or(spread_kind_of(reports)), all};
}

Runs Runs::of(const WordSpace& space) {
  return of({space.provenance()},
            [&space](size_t) { return WordSpace(space.vectors(), space.name(), &space.matrix()); });
}

Runs all_runs(std::span<const NamedRuns> named) {
  Runs all{{0, {}}, {}};
  std::optional<SpreadKind> kind;
  for (const auto& [name, runs] : named) {
    std::ranges::copy(runs.names, std::back_inserter(all.names));
    std::ranges::copy(*runs.provenances, std::back_inserter(*all.provenances));
    if (runs.series.count > 1) kind = !kind || kind == runs.kind ? runs.kind : SpreadKind::unknown;
  }
  all.kind = kind.value_or(all.kind);
  return all;
}

bool is_context(const Provenance& provenance) {
  const Json record = provenance.run();
  return record.contains("command") && record["command"] == kContextStep;
}

SpreadKind spread_kind_of(std::span<const Json> reports) {
  if (reports.empty() || !std::ranges::all_of(reports, is_training_report)) return SpreadKind::unknown;
  const auto differ_in = [&](Json (*part)(const Json&)) {
    const Json first = part(reports.front());
    return std::ranges::any_of(reports, [&](const Json& other) { return part(other) != first; });
  };
  if (differ_in([](const Json& report) { return report["corpus"].value("checksum", Json()); }))
    return SpreadKind::corpora;
  const auto apart_from_seed = [](const Json& report) {
    Json settings = learning_settings(report);
    settings.erase("seed");
    settings.erase("resamples");
    return settings;
  };
  if (differ_in(apart_from_seed)) return SpreadKind::settings;
  return learning_settings(reports.front())["bootstrap"] == true ? SpreadKind::bootstrap : SpreadKind::seeds;
}

}  // namespace shardvec
