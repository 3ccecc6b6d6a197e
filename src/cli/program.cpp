#include "cli/program.hpp"

#include <algorithm>

#include "cli/console.hpp"
#include "cli/help.hpp"
#include "cli/signals.hpp"
#include "shardvec/core/error.hpp"
#include "shardvec/core/file.hpp"
#include "shardvec/core/text.hpp"
#include "shardvec/core/version.hpp"

namespace shardvec::cli {
namespace {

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
  DeclaredCommand declared(info);
  try {
    declared.options.parse(declared.command->translate(std::move(arguments)));
    if (!declared.help) declared.options.check_required();
  } catch (const UsageError& error) {
    fail<UsageError>("{}\nSee `shardvec {} --help`.", error.what(), info.name);
  }
  if (declared.help) {
    print(command_help(info, declared.options));
    return kDone;
  }
  if (declared.quiet) set_log_level(Level::warning);
  if (declared.verbose) set_log_level(Level::detail);
  return declared.command->run(declared.options);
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

}  // namespace

ExitStatus run_program(int argc, char** argv) {
  install_signal_handlers();
  try {
    const ExitStatus status = dispatch(Path(argv[0]).filename(), {argv + 1, argv + argc});
    flush_output();
    return status;
  } catch (const ClosedPipe& error) {
    log_text(Level::detail, error.what());
  } catch (const UsageError& error) {
    log_text(Level::error, error.what());
    return kWrongUsage;
  } catch (const std::bad_alloc&) {
    log_text(Level::error, "out of memory; give the job more");
  } catch (const std::exception& error) {
    log_text(Level::error, error.what());
  }
  return kFailed;
}

}  // namespace shardvec::cli
