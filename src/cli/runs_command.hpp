// A command that makes a Finding from runs and its settings alone.
#pragma once

#include "cli/command.hpp"
#include "cli/finding_output.hpp"
#include "job/run_files.hpp"

namespace shardvec::cli {

template <class Settings, auto measure, auto describe>
class RunsCommand : public Command {
 public:
  // With this help, --per-item writes the finding's table of every item.
  explicit RunsCommand(const char* table_help = nullptr) : table_help_(table_help) {}

  void declare(Options& options) override {
    options.positional("VECTORS", &paths_, "A vector file, several runs, or a folder of runs").required();
    options.bind(settings_);
    output_.declare(options, "per-item", table_help_);
  }

  ExitStatus run(const Options& /*options*/) override {
    const Runs runs = open_runs(paths_, settings_.vectors.runs, terminal());
    output_.open(runs.names, settings_.paths());
    output_.show(describe(measure(runs, settings_, {}, {}, terminal()), runs, settings_));
    return kDone;
  }

 private:
  const char* table_help_;
  std::vector<std::string> paths_;
  Settings settings_;
  FindingOutput output_;
};

}  // namespace shardvec::cli
