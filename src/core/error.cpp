#include "core/error.hpp"

#include <algorithm>
#include <cerrno>
#include <system_error>

namespace shardvec {
namespace {

std::string_view remedy_for(int error_number) {
  switch (error_number) {
    case ENOENT:
    case ENOTDIR:
      return "; check the path, and that its folder exists";
    case EACCES:
    case EPERM:
    case EROFS:
      return "; check its permissions, or choose another place";
    case ENOSPC:
    case EDQUOT:
      return "; free some space, or choose another disk";
    case EFBIG:
      return "; raise `ulimit -f`, or choose another disk";
    case EISDIR:
      return "; name a file";
    case ENAMETOOLONG:
      return "; choose a shorter name";
    case ENOMEM:
      return "; give the job more memory";
    case EMFILE:
      return "; raise `ulimit -n`";
    default:
      return "";
  }
}

}  // namespace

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
  if (error_number == EPIPE) throw ClosedPipe(fmt::format("{}: the reader closed the pipe", name), EPIPE);
  const std::string cause = std::generic_category().message(error_number);
  throw FileError(fmt::format("{}: cannot {}: {}{}", name, action, cause, remedy_for(error_number)), error_number);
}

}  // namespace shardvec
