#include "shardvec/sweeps.hpp"

#include <fmt/ranges.h>

#include "api/analysing.hpp"
#include "files/guard.hpp"
#include "job/train_files.hpp"

namespace shardvec::api {
namespace {

const std::atomic<bool>& stop_flag_of(const Monitor& monitor) {
  static const std::atomic<bool> never = false;
  return monitor.cancel != nullptr ? *monitor.cancel : never;
}

Forms sweep_forms(const Json& runs, Json json = Json::object()) {
  json["runs"] = runs;
  Forms forms = forms_of(tabulate_runs(runs, TableFor::frame), json);
  forms.text = tabulate_runs(runs, TableFor::terminal).text();
  forms.csv = tabulate_runs(runs, TableFor::csv).csv();
  return forms;
}

}  // namespace

Forms sweep(const Path& program, const Path& corpus, const Path& folder,
            const std::vector<std::pair<std::string, SettingValue>>& vary, const Settings& settings,
            const Monitor& monitor) {
  return for_caller([&] {
    SweepCall call;
    Options options;
    options.bind(call);
    Settings own;
    Arguments fixed;
    for (const auto& [name, value] : settings) {
      if (options.at(name).section != SweepCall::kForEveryRun) {
        own[name] = value;
        continue;
      }
      for (const std::string& text : value.texts()) fixed.push_back(fmt::format("{}={}", name, text));
    }
    store_settings(own, options);
    call.grid.set.insert(call.grid.set.end(), fixed.begin(), fixed.end());
    for (const auto& [name, values] : vary)
      call.grid.vary.push_back(fmt::format("{}={}", name, fmt::join(values.texts(), ",")));
    call.grid.folder = folder;
    call.grid.program = program;
    const SweepMode mode = call.slurm || call.array.is_given() ? SweepMode::slurm : SweepMode::here;
    const auto [outcome, json] = run_sweep(
        corpus, call.grid, mode, call.array,
        hooks_for(monitor), [&]() -> const auto& { return stop_flag_of(monitor); });
    if (outcome == RunOutcome::stopped) fail<Stopped>("stopped early; the same call resumes the sweep");
    return json.is_array() ? sweep_forms(json) : sweep_forms(found_runs(folder), json);
  });
}

Forms read_sweep(const Path& folder) {
  return for_caller([&] { return sweep_forms(found_runs(folder)); });
}

std::string submit_training(const Path& program, const Path& script, const Path& corpus, const Path& output,
                            const std::vector<std::string>& sbatch, const Settings& settings, const Monitor& monitor) {
  return for_caller([&] {
    Settings all = settings;
    for (const auto& [name, ending] :
         {std::pair("output", ""), {"report", ".report.json"}, {"checkpoint", ".checkpoint"}}) {
      if (!all.emplace(name, output.string() + ending).second)
        fail<UsageError>("the job names its {} itself, after the output; leave that setting out", name);
    }
    TrainSettings chosen;
    Options options;
    options.bind(chosen);
    store_settings(all, options);
    chosen.checked_request(options);
    chosen.outputs.settle_format();
    settings_in_effect(std::array{Pack(corpus).name()}, options);
    guard_outputs({&output, 1}, std::array{corpus.string()});
    const AtomicFile writable(output);

    Arguments arguments = {absolute(corpus), absolute(output)};
    for (const auto& [name, value] : settings) {
      for (const std::string& text : value.texts())
        arguments.push_back(fmt::format("--{}={}", options.at(name).name, text));
    }
    return submit_train_script(script, program, arguments, sbatch, stop_flag_of(monitor));
  });
}

}  // namespace shardvec::api
