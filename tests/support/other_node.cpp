// For LD_PRELOAD: makes a program run as on a node called $NODE_NAME, whose file locks reach no other process. They
// all succeed if $NODE_LOCKS is "local", and otherwise they all fail, as on a mount that has none.
#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <cstring>

// NOLINTBEGIN: these replace functions of the C library
namespace {

int pretend_to_lock() {
  const char* locks = std::getenv("NODE_LOCKS");
  if (locks != nullptr && std::strcmp(locks, "local") == 0) return 0;
  errno = ENOSYS;
  return -1;
}

}  // namespace

extern "C" {

int gethostname(char* name, size_t size) noexcept {
  const char* node = std::getenv("NODE_NAME");
  std::snprintf(name, size, "%s", node != nullptr ? node : "node");
  return 0;
}

// Under another name, as `flock` is also a struct.
int lock_whole_file(int, int) __asm__("flock");
int lock_whole_file(int, int) { return pretend_to_lock(); }

int fcntl(int descriptor, int command, ...) {
  va_list rest;
  va_start(rest, command);
  void* argument = va_arg(rest, void*);
  va_end(rest);
  if (command == F_GETLK || command == F_OFD_GETLK) {
    static_cast<struct flock*>(argument)->l_type = F_UNLCK;
    return pretend_to_lock();
  }
  if (command == F_SETLK || command == F_SETLKW || command == F_OFD_SETLK || command == F_OFD_SETLKW)
    return pretend_to_lock();
  return static_cast<int>(::syscall(SYS_fcntl, descriptor, command, argument));
}
}
// NOLINTEND
