#include "cli/help.hpp"

#include <fmt/core.h>

#include <sstream>
#include <utility>

namespace shardvec::cli {
namespace {

constexpr size_t kHelpColumns = 100;
constexpr size_t kLabelWidth = 28;

// Continues `start` with the text, filled to the width and indented.
std::string fill(std::string start, size_t indent, std::string_view text) {
  std::string out;
  if (indent > 0 && start.size() + 2 > indent) out = std::exchange(start, "") + '\n';
  std::string line = std::move(start);
  line.resize(indent, ' ');
  std::istringstream words{std::string(text)};
  for (std::string word; words >> word;) {
    if (line.size() > indent && line.size() + word.size() >= kHelpColumns)
      out += std::exchange(line, std::string(indent, ' ')) + '\n';
    line += line.size() > indent ? ' ' + word : word;
  }
  return out + line + '\n';
}

}  // namespace

std::string_view group_title(Group group) {
  constexpr std::array kTitles = {"Corpora", "Training", "Vectors", "Findings", "The original tools"};
  return kTitles.at(static_cast<size_t>(group));
}

std::string usage_line(const CommandInfo& info, const Options& options) {
  std::string positionals;
  std::string required;
  for (const Option& option : options.all()) {
    if (option.is_positional) {
      positionals += option.is_required ? ' ' + option_label(option) : " [" + option_label(option) + ']';
    } else if (option.is_required) {
      required +=
          option.letter == '\0' ? ' ' + option_label(option) : fmt::format(" -{} {}", option.letter, option.value_name);
    }
  }
  return fmt::format("shardvec {}{}{} [options]", info.name, positionals, required);
}

std::string option_label(const Option& option) {
  if (option.is_positional) return option.name + (option.is_repeatable() ? "..." : "");
  std::string label = option.letter == '\0' ? "" : fmt::format("-{}, ", option.letter);
  label += "--" + option.name;
  return option.value_name.empty() ? label : label + ' ' + option.value_name;
}

std::string option_text(const Option& option) {
  std::string text = option.help;
  if (option.is_repeatable() && !option.is_positional) text += "; may be repeated";
  return option.default_text.empty() ? text : fmt::format("{} (default: {})", text, option.default_text);
}

std::string program_help() {
  std::string help = "shardvec trains word2vec vectors from large corpora.\n\nUsage: shardvec COMMAND [arguments]\n";
  Group group = Group::hidden;
  for (const CommandInfo& info : commands()) {
    if (info.group == Group::hidden) continue;
    if (info.group != group) help += fmt::format("\n{}:\n", group_title(info.group));
    group = info.group;
    help += fill(fmt::format("  {}", info.name), 16, info.summary);
  }
  return help +
         "\nExample:\n  shardvec train corpus.txt.gz -o vectors.bin\n\n`shardvec COMMAND --help` describes a "
         "command.\n";
}

std::string command_help(const CommandInfo& info, const Options& options) {
  std::string help =
      fmt::format("{}.\n\nUsage: {}\n\n{}", info.summary, usage_line(info, options), fill("", 0, info.description));
  std::string_view section;
  for (const Option& option : options.all()) {
    if (option.section != section) help += fmt::format("\n{}:\n", option.section);
    section = option.section;
    help += fill("  " + option_label(option), kLabelWidth, option_text(option));
  }
  help += '\n' + fill("", 0, kSwitchingOff) + "\nExample:\n";
  std::istringstream lines{std::string(info.example)};
  for (std::string line; std::getline(lines, line);) help += "  " + line + '\n';
  return help;
}

}  // namespace shardvec::cli
