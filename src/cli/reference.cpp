// Documents made from the commands' own declarations, so that they cannot fall behind.
#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "cli/help.hpp"
#include "core/error.hpp"
#include "core/version.hpp"
#include "files/atomic_file.hpp"

namespace shardvec::cli {
namespace {

constexpr std::string_view kCommonSection = "Common options";
constexpr std::string_view kConventions =
    "Results go to standard output, and logs and progress to standard error. The exit status is 0 when done, 1 on "
    "failure, 2 for wrong usage, and 75 after stopping early with a checkpoint to resume from.";

std::vector<CommandInfo> listed_commands() {
  std::vector<CommandInfo> listed = commands();
  std::erase_if(listed, [](const CommandInfo& info) { return info.group == Group::hidden; });
  return listed;
}

// A bar ends a table's cell even inside code; the others are markup only outside it.
std::string markdown(std::string_view text) {
  std::string out;
  bool in_code = false;
  for (const char letter : text) {
    if (letter == '`') in_code = !in_code;
    if (letter == '|' || (!in_code && (letter == '<' || letter == '*' || letter == '\\'))) out += '\\';
    out += letter == '\n' ? ' ' : letter;
  }
  return out;
}

std::string markdown_options(const Options& options, bool common) {
  std::string out;
  std::string_view section;
  for (const Option& option : options.all()) {
    if ((option.section == kCommonSection) != common) continue;
    if (option.section != section) out += fmt::format("\n| {} | |\n|---|---|\n", option.section);
    section = option.section;
    out += fmt::format("| {} | {} |\n", markdown('`' + option_label(option) + '`'), markdown(option_text(option)));
  }
  return out;
}

std::string roff(std::string_view text) {
  static const std::map<char, std::string_view> escapes = {
      {'\\', "\\e"}, {'-', "\\-"}, {'\'', "\\(aq"}, {'`', "\\(ga"}};
  std::string out;
  for (const char letter : text) {
    if ((letter == '.' || letter == '\'') && (out.empty() || out.back() == '\n')) out += "\\&";
    const auto escape = escapes.find(letter);
    out += escape == escapes.end() ? std::string_view(&letter, 1) : escape->second;
  }
  return out;
}

std::string man_opening(std::string_view name, std::string_view summary, std::string_view usage,
                        std::string_view description) {
  // The first line tells man the encoding.
  return fmt::format(
      ".\\\" -*- coding: UTF-8 -*-\n.TH {0} 1 \"\" \"shardvec {1}\" \"shardvec manual\"\n.nh\n.ad l\n"
      ".SH NAME\n{0} \\- {2}\n.SH SYNOPSIS\n{3}\n.SH DESCRIPTION\n{4}\n",
      roff(name), version(), roff(summary), roff(usage), roff(description));
}

std::string completion_case(const CommandInfo& info) {
  const std::unique_ptr<Command> command = info.make();
  std::string flags;
  std::string values;
  for (const Option& option : command->declared.all()) {
    if (option.is_positional) continue;
    const std::string flag = (info.group == Group::compatibility ? "-" : "--") + option.name;
    flags += flags.empty() ? flag : ' ' + flag;
    if (option.choices.empty()) continue;
    values += fmt::format("      [[ $previous == {} ]] && words='{}'\n", flag, fmt::join(option.choices, " "));
  }
  return fmt::format("    {})\n      [[ $current == -* ]] && words='{}'\n{}      ;;\n", info.name, flags, values);
}

std::string markdown_reference() {
  const std::vector<CommandInfo> listed = listed_commands();
  std::string out = fmt::format(
      "# Commands\n\n<!-- Written by `./run docs` from the option declarations in src/cli. -->\n\n{}\n\n{}\n\n"
      "| Command | Job |\n|---|---|\n",
      kConventions, kSwitchingOff);
  for (const CommandInfo& info : listed) out += fmt::format("| [{0}](#{0}) | {1} |\n", info.name, info.summary);
  out += "\nEvery command takes these:\n" + markdown_options(listed.front().make()->declared, true);
  for (const CommandInfo& info : listed) {
    const std::unique_ptr<Command> command = info.make();
    out += fmt::format("\n## {}\n\n`{}`\n\n{}\n{}\n```sh\n{}\n```\n", info.name, usage_line(info, command->declared),
                       markdown(info.description), markdown_options(command->declared, false), info.example);
  }
  return out;
}

std::string program_man_page() {
  std::string out = man_opening("shardvec", "Train word2vec vectors from large corpora", "shardvec COMMAND [arguments]",
                                kConventions);
  out += ".PP\nshardvec\\-mpi is the same program linked with MPI, for training one model on several nodes.\n";
  out += ".SH COMMANDS\n";
  Group group = Group::hidden;
  for (const CommandInfo& info : listed_commands()) {
    if (info.group != group) out += fmt::format(".SS {}\n", group_title(info.group));
    group = info.group;
    out += fmt::format(".TP\n.BR shardvec\\-{} (1)\n{}\n", info.name, roff(info.summary));
  }
  return out;
}

std::string command_man_page(const CommandInfo& info) {
  const std::unique_ptr<Command> command = info.make();
  std::string out = man_opening(fmt::format("shardvec-{}", info.name), info.summary,
                                usage_line(info, command->declared), info.description);
  out += fmt::format(".SH OPTIONS\n{}\n", roff(kSwitchingOff));
  std::string_view section = "Options";
  for (const Option& option : command->declared.all()) {
    if (option.section != section) out += fmt::format(".SS {}\n", roff(option.section));
    section = option.section;
    out += fmt::format(".TP\n\\fB{}\\fR\n{}\n", roff(option_label(option)), roff(option_text(option)));
  }
  return out + fmt::format(".SH EXAMPLE\n.nf\n{}\n.fi\n.SH SEE ALSO\n.BR shardvec (1)\n", roff(info.example));
}

std::string bash_completion() {
  std::string names;
  std::string cases;
  for (const CommandInfo& info : listed_commands()) {
    names += fmt::format(" {}", info.name);
    cases += completion_case(info);
  }
  return fmt::format(R"(# Completes commands, options and choices, and otherwise file names.
_shardvec() {{
  local current=${{COMP_WORDS[COMP_CWORD]}} previous=${{COMP_WORDS[COMP_CWORD - 1]}} words=''
  case ${{COMP_WORDS[1]}} in
{}  esac
  [[ $COMP_CWORD == 1 || $previous == help ]] && words='help{}'
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}}
complete -o default -F _shardvec shardvec shardvec-mpi
)",
                     cases, names);
}

struct ReferenceCommand : Command {
  SHARDVEC_SETTING(std::string, markdown, "", "Write the command reference");
  SHARDVEC_SETTING(std::string, man, "", "Write the man pages", takes("DIR"));
  SHARDVEC_SETTING(std::string, completion, "", "Write the bash completion");

  void run() override {
    if (markdown.empty() && man.empty() && completion.empty())
      fail<UsageError>("nothing to write; give --markdown, --man or --completion");
    if (!markdown.empty()) write_whole_file(markdown, markdown_reference());
    if (!man.empty()) {
      std::filesystem::create_directories(man);
      write_whole_file(Path(man) / "shardvec.1", program_man_page());
      for (const CommandInfo& info : listed_commands())
        write_whole_file(Path(man) / fmt::format("shardvec-{}.1", info.name), command_man_page(info));
    }
    if (!completion.empty()) write_whole_file(completion, bash_completion());
  }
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
