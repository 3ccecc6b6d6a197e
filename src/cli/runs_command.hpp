// A command that makes a result from runs and its settings alone.
#pragma once

#include "cli/command.hpp"
#include "cli/result_output.hpp"
#include "job/vectors/run_files.hpp"

namespace shardvec::cli {

template <class Settings>
class RunsCommand : public Command {
 public:
  // With its help, that option writes the result's table of every item.
  explicit RunsCommand(const char* table_option = nullptr, const char* table_help = nullptr)
      : table_option_(table_option), table_help_(table_help) {}

  void declare(Options& options) override {
    options.positional("VECTORS", &paths_, "Vector files, one for each run, or a folder of runs").required();
    output_.declare(options, table_option_, table_help_);
    options.bind(settings_);
  }

  ExitStatus run(const Options& /*options*/) override {
    output_.open();
    const Runs runs = open_runs(paths_, runs_settings(settings_), terminal());
    output_.show(measure(runs, settings_, output_.wants_page()));
    return kDone;
  }

 private:
  virtual Result measure(const Runs& runs, const Settings& settings, bool for_page) const = 0;

  const char* table_option_;
  const char* table_help_;
  std::vector<std::string> paths_;
  Settings settings_;
  ResultOutput output_;
};

}  // namespace shardvec::cli
