// What the commands that stand in for other tools have in common.
#pragma once

#include "cli/program.hpp"
#include "job/request.hpp"
#include "text/strings.hpp"

namespace shardvec::cli {

struct OriginalCommand : Command {
  // Turns `-min-count 5` into `--min-count 5`. Negative numbers, "-" and our own short options stay as they are.
  Arguments translate(Arguments arguments) const override {
    for (std::string& argument : arguments) {
      if (argument.size() > 2 && argument[0] == '-' && is_letter(argument[1])) argument.insert(0, 1, '-');
    }
    return arguments;
  }

  void obey_debug() const {
    if (debug == 0 && program_transport().is_leader()) set_log_level(Level::warning);
  }

  uint32_t debug = 2;
};

struct OriginalTrainer : OriginalCommand {
  Arguments translate(Arguments arguments) const override {
    return arguments.empty() ? Arguments{"--help"} : OriginalCommand::translate(std::move(arguments));
  }

  // Settings of `train`, by our names. Set the tool's own defaults first.
  void declare_shared(Options& options, std::initializer_list<std::string_view> names) {
    request.model.dim = 100;
    request.run.threads = std::min(12U, job_limits().cpus);
    options.bind(request, names);
    options.at("threads").default_is("12, cut to the CPUs the job may use");
  }

  void check_request() {
    request.run.threads = std::min(request.run.threads, job_limits().most_cpus);
    request.validate(hooks.transport->ranks());
  }

  TrainRequest request;
  JobHooks hooks{terminal(), nullptr, &program_transport()};
};

}  // namespace shardvec::cli
