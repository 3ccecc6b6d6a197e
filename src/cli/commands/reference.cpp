#include "cli/reference.hpp"

#include "core/error.hpp"
#include "files/atomic_file.hpp"

namespace shardvec::cli {
namespace {

void write_man_pages(const Path& folder) {
  std::filesystem::create_directories(folder);
  write_whole_file(folder / "shardvec.1", program_man_page());
  for (const CommandInfo& info : commands()) {
    if (info.group == Group::hidden) continue;
    write_whole_file(folder / fmt::format("shardvec-{}.1", info.name), command_man_page(info));
  }
}

class ReferenceCommand : public Command {
 public:
  void declare(Options& options) override {
    options.setting("markdown", markdown_, "Write the command reference");
    options.setting("man", man_, "Write the man pages").takes("DIR");
    options.setting("completion", completion_, "Write the bash completion");
  }

  ExitStatus run(const Options& /*options*/) override {
    if (markdown_.empty() && man_.empty() && completion_.empty()) {
      fail<UsageError>("nothing to write; give --markdown, --man or --completion");
    }
    if (!markdown_.empty()) write_whole_file(markdown_, markdown_reference());
    if (!man_.empty()) write_man_pages(man_);
    if (!completion_.empty()) write_whole_file(completion_, bash_completion());
    return kDone;
  }

 private:
  std::string markdown_;
  std::string man_;
  std::string completion_;
};

const bool reference_registered = register_command<ReferenceCommand>({
    .name = "reference",
    .group = Group::hidden,
    .summary = "Generate the reference documents",
    .description = "The build runs this to make the command reference, the man pages and the shell completion.",
    .example = "shardvec reference --markdown docs/commands.md",
});

}  // namespace
}  // namespace shardvec::cli
