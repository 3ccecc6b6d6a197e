// For LD_PRELOAD: interrupts a program at a chosen change to its files, so that no test need race it.
//   KILL_AT_STEP=N      SIGKILL at the Nth write, sync or rename; a write gets half way
//   STOP_AFTER=NAME     SIGSTOP once a file whose path ends so is in place. Only the first process to get there stops,
//                       and links stopped.pid to its number
#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <string>

// NOLINTBEGIN: these replace functions of the C library
namespace {

bool is_last_step() {
  static std::atomic<long> steps = 0;
  const char* last = std::getenv("KILL_AT_STEP");
  return last != nullptr && ++steps == std::atol(last);
}

ssize_t write_or_die(long call, int descriptor, const void* data, size_t size, off_t offset) {
  const bool dies = descriptor > STDERR_FILENO && is_last_step();
  const ssize_t written = ::syscall(call, descriptor, data, dies ? size / 2 : size, offset);
  if (dies) std::raise(SIGKILL);
  return written;
}

}  // namespace

extern "C" {

ssize_t write(int descriptor, const void* data, size_t size) {
  return write_or_die(SYS_write, descriptor, data, size, 0);
}

ssize_t pwrite(int descriptor, const void* data, size_t size, off_t offset) {
  return write_or_die(SYS_pwrite64, descriptor, data, size, offset);
}

int fsync(int descriptor) {
  if (is_last_step()) std::raise(SIGKILL);
  return static_cast<int>(::syscall(SYS_fsync, descriptor));
}

int rename(const char* from, const char* to) noexcept {
  if (is_last_step()) std::raise(SIGKILL);
  const int result = ::renameat(AT_FDCWD, from, AT_FDCWD, to);
  const char* awaited = std::getenv("STOP_AFTER");
  if (result == 0 && awaited != nullptr && std::string(to).ends_with(awaited) &&
      ::symlink(std::to_string(::getpid()).c_str(), "stopped.pid") == 0)
    std::raise(SIGSTOP);
  return result;
}
}
// NOLINTEND
