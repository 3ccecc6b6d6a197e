// A command is one file in commands/, which registers itself.
#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "settings/options.hpp"

namespace shardvec::cli {

enum ExitStatus { kDone = 0, kFailed = 1, kWrongUsage = 2, kStoppedEarly = 75 };

class Command {
 public:
  virtual ~Command() = default;
  // Binds options to members. It does no work, since help and the reference pages call it too.
  virtual void declare(Options& options) = 0;
  // For commands whose arguments are not in our style: returns them as DeclaredCommand::parse reads them.
  virtual std::vector<std::string> translate(std::vector<std::string> arguments) const { return arguments; }
  virtual ExitStatus run(const Options& options) = 0;
};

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
const std::vector<CommandInfo>& commands();
bool add_command(CommandInfo info);

// const bool pack_registered = register_command<PackCommand>({...});
template <class Kind>
bool register_command(CommandInfo info) {
  info.make = []() -> std::unique_ptr<Command> { return std::make_unique<Kind>(); };
  return add_command(info);
}

// A command with its own options and the common ones declared.
struct DeclaredCommand {
  explicit DeclaredCommand(const CommandInfo& info);
  DeclaredCommand(const DeclaredCommand&) = delete;
  DeclaredCommand& operator=(const DeclaredCommand&) = delete;

  // Stores the arguments, then whatever a --config file sets that they do not.
  void parse(std::span<const std::string> arguments);

  std::unique_ptr<Command> command;
  Options options;
  std::string config;
  bool help = false;
  bool quiet = false;
  bool verbose = false;
};

}  // namespace shardvec::cli
