#include "cli/program.hpp"

#include <algorithm>
#include <thread>

#include "cli/help.hpp"
#include "core/error.hpp"
#include "core/text.hpp"
#include "core/version.hpp"
#include "files/file.hpp"
#include "machine/topology.hpp"

namespace shardvec::cli {
namespace {

Transport* given_transport = nullptr;

const CommandInfo& find_command(const std::string& name) {
  std::vector<std::string> names;
  for (const CommandInfo& info : commands()) {
    if (info.name == name) return info;
    names.emplace_back(info.name);
  }
  const std::optional<std::string> nearest = nearest_spelling(name, names);
  fail<UsageError>("unknown command '{}'; {}", name,
                   nearest ? fmt::format("did you mean '{}'?", *nearest) : "`shardvec --help` lists them");
}

ExitStatus run_command(const CommandInfo& info, std::vector<std::string> arguments) {
  const std::unique_ptr<Command> command = info.make();
  try {
    command->parse(command->translate(std::move(arguments)));
    if (!command->help) command->declared.check_given();
  } catch (const UsageError& error) {
    fail<UsageError>("{}\nSee `shardvec {} --help`.", error.what(), info.name);
  }
  if (command->help) {
    if (program_transport().is_leader()) print(command_help(info, command->declared));
    return kDone;
  }
  if (command->quiet) set_log_level(Level::warning);
  if (command->verbose) set_log_level(Level::detail);
  if (!program_transport().is_leader()) set_log_level(Level::error);
  const JobLimits& limits = job_limits();
  for (const Option& option : command->declared.all()) {
    // fastText spells it without the s.
    if (option.name.starts_with("thread") && !option.was_given && limits.cpus < limits.most_cpus)
      log(Level::info, "OMP_NUM_THREADS allows {} of the job's {} CPUs; {} overrules it", limits.cpus, limits.most_cpus,
          option.label());
  }
  command->run();
  return command->status;
}

ExitStatus dispatch(const std::string& program, std::vector<std::string> arguments) {
  for (const CommandInfo& info : commands()) {
    if (info.group == Group::compatibility && info.name == program) return run_command(info, std::move(arguments));
  }
  if (arguments.empty()) {
    print(program_help());
    return kWrongUsage;
  }
  const std::string first = arguments.front();
  arguments.erase(arguments.begin());
  if (first == "--version") {
    print(fmt::format("shardvec {}\n", version()));
    return kDone;
  }
  if (first != "help" && first != "--help" && first != "-h")
    return run_command(find_command(first), std::move(arguments));
  if (!arguments.empty()) return run_command(find_command(arguments.front()), {"--help"});
  print(program_help());
  return kDone;
}

// The first rank to report ends the job. Most faults strike every rank alike, so the others give the leader time.
ExitStatus report_failure(std::string_view message, ExitStatus status) {
  const unsigned rank = program_transport().rank();
  if (rank == 0) {
    log_text(Level::error, message);
  } else {
    std::this_thread::sleep_for(std::chrono::milliseconds(2000 + 100 * std::min(rank, 50U)));
    log(Level::error, "rank {}: {}", rank, message);
  }
  return status;
}

}  // namespace

Transport& program_transport() { return *given_transport; }

ExitStatus run_program(int argc, char** argv, Transport& transport, const std::function<void()>& check_launch) {
  given_transport = &transport;
  install_signal_handlers();
  free_first_thread();
  const std::string program = Path(argv[0]).filename();
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  const auto names_trainer = [](const std::string& name) { return name == "word2vec" || name == "fasttext"; };
  const bool trains = names_trainer(program) || (argc > 1 && (arguments[0] == "train" || names_trainer(arguments[0])));
  if (!transport.is_leader() && !trains) return kDone;
  try {
    if (check_launch && trains) check_launch();
    const ExitStatus status = dispatch(program, arguments);
    flush_output();
    return status;
  } catch (const ClosedPipe& error) {
    log_text(Level::detail, error.what());
    return kFailed;
  } catch (const Stopped& stop) {
    log_text(Level::info, stop.what());
    return kStoppedEarly;
  } catch (const UsageError& error) {
    return report_failure(error.what(), kWrongUsage);
  } catch (const std::bad_alloc&) {
    return report_failure("out of memory; give the job more", kFailed);
  } catch (const std::exception& error) {
    return report_failure(error.what(), kFailed);
  }
}

}  // namespace shardvec::cli
