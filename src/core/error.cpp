#include "core/error.hpp"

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

void fail_system(std::string_view name, std::string_view action, int error_number) {
  if (error_number == EPIPE) throw ClosedPipe(fmt::format("{}: the reader closed the pipe", name), EPIPE);
  const std::string cause = std::generic_category().message(error_number);
  throw FileError(fmt::format("{}: cannot {}: {}{}", name, action, cause, remedy_for(error_number)), error_number);
}

}  // namespace shardvec
