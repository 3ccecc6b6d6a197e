#include "sweep/sweep.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "core/bytes.hpp"
#include "core/error.hpp"
#include "core/json.hpp"
#include "corpus/pack.hpp"
#include "text/tables/conditions.hpp"
#include "text/tables/row.hpp"

namespace shardvec {
namespace {

// The settings that are not at their defaults, for another process.
template <class Group>
Arguments as_arguments(Group group) {
  Group untouched;
  Options options;
  Options defaults;
  options.bind(group);
  defaults.bind(untouched);
  Arguments arguments;
  for (const Option& option : options.all()) {
    if (option.value() == defaults.at(option.name).value()) continue;
    for (const Json& value : option.is_repeatable() ? option.value() : Json::array({option.value()})) {
      arguments.push_back("--" + option.name + (value == true ? "" : "=" + plain_text(value)));
    }
  }
  return arguments;
}

std::vector<GridPoint> chosen_grid(const SweepSettings& settings) {
  Arguments fixed = settings.set;
  if (settings.bootstrap) fixed.emplace_back("bootstrap");
  std::vector<GridPoint> grid = make_grid(settings.vary, fixed, settings.seeds);
  for (GridPoint& point : grid) {
    for (const std::string& condition : settings.documents.where)
      point.train_arguments.push_back("--where=" + condition);
    std::ranges::sort(point.train_arguments);
  }
  if (settings.only.empty()) return grid;
  const std::string example = grid.front().name;
  std::set<std::string> unmet(settings.only.begin(), settings.only.end());
  std::erase_if(grid, [&](const GridPoint& point) { return unmet.erase(point.name) == 0; });
  if (!unmet.empty()) fail<UsageError>("the grid has no run named '{}'; its first is '{}'", *unmet.begin(), example);
  return grid;
}

SweepJob shared_by_runs(const std::string& corpus, const SweepSettings& settings, const Hooks& hooks) {
  const Benchmarks readable(settings.benchmarks, hooks);
  const Pack pack(corpus);
  const Conditions conditions(settings.documents.where);
  for (const std::string& field : conditions.fields()) field_of(pack, field, "where");
  SweepJob job{settings.program, hooks, corpus, checksum_text(pack.totals().checksum), settings.folder};
  if (settings.threads) job.threads = {fmt::format("--threads={}", *settings.threads)};
  if (settings.benchmarks.paths().empty()) return job;
  job.eval_arguments = as_arguments(settings.benchmarks);
  uint64_t sum = 0;
  for (const std::string& argument : job.eval_arguments) sum = checksum(argument, sum);
  for (const std::string& path : settings.benchmarks.paths()) sum = checksum(read_whole_file(path), sum);
  job.eval_checksum = checksum_text(sum);
  return job;
}

// By the set's path.
Json scores_of(const Json& run) {
  Json scores = Json::object();
  for (const auto& [kind, measure] : {std::pair("analogies", "accuracy"), std::pair("pairs", "spearman")}) {
    for (const Json& set : run.value(kind, Json::array())) scores[set.at("file").get<std::string>()] = set.at(measure);
  }
  return scores;
}

}  // namespace

Sweep run_sweep(const std::string& corpus, SweepSettings settings, SweepMode mode, const ArraySettings& array,
                const Hooks& hooks, const std::function<const std::atomic<bool>&()>& stop_flag) {
  const std::vector<GridPoint> grid = chosen_grid(settings);
  const SweepJob job = shared_by_runs(corpus, settings, hooks);
  std::vector<SweepRun> runs;
  std::vector<SweepRun> unfinished;
  for (const GridPoint& point : grid) {
    if (!runs.emplace_back(job, point).is_finished()) unfinished.push_back(runs.back());
  }
  hooks.say(Level::info, "{} of {} runs in {} are finished", runs.size() - unfinished.size(), runs.size(),
            settings.folder);

  // So that the folder alone tells which runs are waiting.
  const auto make_folders = [&] {
    for (const SweepRun& each : unfinished) std::filesystem::create_directories(job.folder / each.name());
  };

  Sweep sweep;
  if (mode == SweepMode::slurm && !unfinished.empty()) {
    settings.only.clear();
    Arguments command = as_arguments(settings);
    command.insert(command.begin(), {job.program, "sweep"});
    command.push_back(corpus);
    Arguments names;
    for (const SweepRun& each : unfinished) names.push_back(each.name());
    sweep.json = make_job_array(job.folder, command, names, array, stop_flag());
    make_folders();
    if (!array.no_submit)
      hooks.say(Level::info, "submitted {} runs as job {}; the same command with --collect shows the table",
                names.size(), plain_text(sweep.json["job"]));
    return sweep;
  }
  if (mode != SweepMode::collect) {
    make_folders();
    const std::atomic<bool>& stop = stop_flag();
    for (size_t index = 0; index < unfinished.size() && sweep.outcome != RunOutcome::stopped; ++index) {
      if (hooks.progress) hooks.progress({"sweeping", "runs", index, unfinished.size()});
      hooks.say(Level::info, "run {} of {}: {}", index + 1, unfinished.size(), unfinished[index].name());
      sweep.outcome = std::max(sweep.outcome, stop ? RunOutcome::stopped : unfinished[index].finish(stop));
    }
  }
  for (const SweepRun& each : runs) sweep.json.push_back(each.result());
  return sweep;
}

Json found_runs(const Path& folder) {
  std::vector<GridPoint> grid;
  std::error_code error;
  for (const auto& entry : std::filesystem::directory_iterator(folder, error)) {
    if (auto point = point_named(entry.path().filename()); point && entry.is_directory()) grid.push_back(*point);
  }
  if (error) fail_system(folder.string(), "list it", error.value());
  if (grid.empty()) fail("{}: holds no run; name the folder that a sweep was given", folder.string());
  const SweepJob job{
      .program = {}, .hooks = {}, .corpus = {}, .corpus_checksum = {}, .folder = folder, .only_looks = true};
  std::vector<Json> runs;
  for (const GridPoint& point : grid) runs.push_back(SweepRun(job, point).result());
  std::ranges::sort(runs, [](const Json& left, const Json& right) { return left["settings"] < right["settings"]; });
  return runs;
}

ResultTable tabulate_runs(const Json& results, TableFor use) {
  Json sets = Json::object();
  Json varied = Json::object();
  for (const Json& run : results) {
    sets.update(scores_of(run));
    varied.update(run.at("settings"));
  }

  std::vector<std::string> headings;
  for (const auto& setting : varied.items()) headings.push_back(setting.key());
  headings.emplace_back("state");
  for (const auto& set : sets.items()) {
    const std::string name = use == TableFor::terminal ? Path(set.key()).filename().string() : set.key();
    headings.push_back(use == TableFor::csv ? csv_field(name) : name);
  }
  headings.insert(headings.end(), {"loss", "train_seconds"});
  if (use != TableFor::terminal) headings.insert(headings.end(), {"words_per_second", "vectors"});

  ResultTable table(headings);
  for (const Json& run : results) {
    std::vector<ResultTable::Cell> row;
    for (const auto& setting : varied.items())
      row.emplace_back(plain_text(run["settings"].value(setting.key(), Json(""))));
    row.emplace_back(run.at("state"));
    const auto add_number = [&](const Json& from, const std::string& key) {
      row.emplace_back(number_or_nan(from.value(key, Json())));
    };
    const Json scores = scores_of(run);
    for (const auto& set : sets.items()) add_number(scores, set.key());
    add_number(run, "loss");
    add_number(run, "train_seconds");
    if (use != TableFor::terminal) {
      add_number(run, "words_per_second");
      row.emplace_back(run.value("vectors", ""));
    }
    table.add(std::move(row));
  }
  return table;
}

}  // namespace shardvec
