// A command is a struct that declares its options as any group of settings does, and registers itself.
#pragma once

#include <memory>

#include "cli/console.hpp"
#include "settings/options.hpp"

// A setting that is given by its place: a std::string, or last of all Arguments.
#define SHARDVEC_POSITIONAL(Type, member, placeholder, help, ...) \
  Type member;                                                    \
  SHARDVEC_DECLARE(options.positional(placeholder, &member, help) __VA_OPT__(.) __VA_ARGS__)

namespace shardvec::cli {

using Arguments = std::vector<std::string>;

enum ExitStatus { kDone = 0, kFailed = 1, kWrongUsage = 2, kStoppedEarly = 75 };

// Making one does no work, since help and the reference pages do that too.
struct Command {
  virtual ~Command() = default;
  // For commands whose arguments are not in our style: returns them as `parse` reads them.
  virtual Arguments translate(Arguments arguments) const { return arguments; }
  virtual void run() = 0;

  void declare_common_options();
  // Stores the arguments, then whatever a --config file sets that they do not.
  void parse(const Arguments& arguments);

  Options declared;
  std::string config;
  bool help = false;
  bool quiet = false;
  bool verbose = false;
  // For a run that ends badly without throwing.
  ExitStatus status = kDone;
};

// `--flag a b` becomes `--flag a --flag b`, for as many as `most` values.
Arguments repeat_flag(const Arguments& arguments, std::string_view flag, size_t most);

enum class Group { corpus, training, vectors, findings, compatibility, hidden };

struct CommandInfo {
  std::string_view name;
  Group group;
  std::string_view summary;      // one line, no full stop
  std::string_view description;  // a short paragraph
  std::string_view example;      // one or more command lines
  std::unique_ptr<Command> (*make)() = nullptr;
};

// By group, then by name.
std::vector<CommandInfo>& commands();

// const bool pack_registered = register_command<PackCommand>({...});
template <class Kind>
bool register_command(CommandInfo info) {
  info.make = []() -> std::unique_ptr<Command> {
    auto command = std::make_unique<Kind>();
    command->declared.bind(*command);
    command->declare_common_options();
    return command;
  };
  const auto place = [](const CommandInfo& entry) { return std::pair(entry.group, entry.name); };
  commands().insert(std::ranges::upper_bound(commands(), place(info), {}, place), info);
  return true;
}

// From `name = value` lines that end in LF; see docs/files.md. Options that were given already keep their values.
void store_config(Options& options, std::string_view text, std::string_view file_name);

}  // namespace shardvec::cli
