#include "core/error.hpp"

#include <algorithm>
#include <cerrno>
#include <set>
#include <system_error>

namespace shardvec {
std::string spell_settings(std::string_view message, Spelling spelling, std::vector<std::string>* keys) {
  constexpr std::string_view kOpening = "⟦";
  constexpr std::string_view kClosing = "⟧";
  std::string text;
  for (size_t begin = 0; (begin = message.find(kOpening)) != message.npos;) {
    text.append(message.substr(0, begin));
    message.remove_prefix(begin + kOpening.size());
    const std::string flag(message.substr(0, message.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-")));
    if (!message.substr(flag.size()).starts_with(kClosing)) {
      text.append(kOpening);
      continue;
    }
    message.remove_prefix(flag.size() + kClosing.size());
    std::string key = flag;
    std::ranges::replace(key, '-', '_');
    text.append(spelling == Spelling::flag ? "--" + flag : key);
    if (keys != nullptr) keys->push_back(key);
  }
  return text.append(message);
}

void fail_system(std::string_view name, std::string_view action, int error_number) {
  static const std::vector<std::pair<std::set<int>, std::string_view>> remedies = {
      {{ENOENT, ENOTDIR}, "check the path, and that its folder exists"},
      {{EACCES, EPERM, EROFS}, "check its permissions, or choose another place"},
      {{ENOSPC, EDQUOT}, "free some space, or choose another disk"},
      {{EFBIG}, "raise `ulimit -f`, or choose another disk"},
      {{EISDIR}, "name a file"},
      {{ENAMETOOLONG}, "choose a shorter name"},
      {{ENOMEM}, "give the job more memory"},
      {{EMFILE}, "raise `ulimit -n`"}};
  if (error_number == EPIPE) throw ClosedPipe(fmt::format("{}: the reader closed the pipe", name), EPIPE);
  std::string message = fmt::format("{}: cannot {}: {}", name, action, std::generic_category().message(error_number));
  for (const auto& [causes, remedy] : remedies) {
    if (causes.contains(error_number)) message.append("; ").append(remedy);
  }
  throw FileError(message, error_number);
}

}  // namespace shardvec
