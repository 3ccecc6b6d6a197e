#include "sweep/child.hpp"

#include <fcntl.h>
#include <sys/auxv.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <thread>

#include "core/error.hpp"

namespace shardvec {
namespace {

// posix_spawn cannot tie a child's life to its parent's.
pid_t spawn(Arguments& command, const File& output, const File& errors) {
  std::vector<char*> words;
  for (std::string& word : command) words.push_back(word.data());
  words.push_back(nullptr);
  const File nothing = File::open("/dev/null");

  // Carries the child's errno, or is closed by its exec.
  std::array<int, 2> ends{};
  if (::pipe2(ends.data(), O_CLOEXEC) != 0) fail_system(command.front(), "run it", errno);
  const File from_child(ends[0], command.front());
  File to_parent(ends[1], command.front());
  const pid_t parent = ::getpid();
  const pid_t child = ::fork();
  if (child < 0) fail_system(command.front(), "run it", errno);
  if (child == 0) {
    // Other threads may hold locks, so nothing here allocates.
    if (::prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 && ::getppid() == parent &&
        ::dup2(nothing.descriptor(), STDIN_FILENO) >= 0 && ::dup2(output.descriptor(), STDOUT_FILENO) >= 0 &&
        ::dup2(errors.descriptor(), STDERR_FILENO) >= 0) {
      ::execvp(words.front(), words.data());
    }
    const auto error = static_cast<char>(errno);
    ::_exit(::write(ends[1], &error, 1) == 1 ? 127 : 126);
  }
  to_parent = {};
  char error = 0;
  if (from_child.read({&error, 1}) == 0) return child;
  ::waitpid(child, nullptr, 0);
  if (error == ENOENT) fail("{}: no such program; check that it is installed and on PATH", command.front());
  fail_system(command.front(), "run it", static_cast<uint8_t>(error));
}

std::string contents(const File& file) {
  std::string text(file.size(), '\0');
  file.read_at(0, text);
  return text;
}

}  // namespace

std::string own_program() {
  // The portable build's launcher starts the loader, which the system then takes for the program.
  const char* const launcher = std::getenv("SHARDVEC_LAUNCHER");
  return launcher != nullptr && ::getauxval(AT_BASE) == 0 ? launcher
                                                          : std::filesystem::read_symlink("/proc/self/exe").string();
}

int run_child(Arguments command, const File& output, const File& errors, const std::atomic<bool>& stop) {
  const pid_t child = spawn(command, output, errors);
  bool told_to_stop = false;
  int status = 0;
  // Signals restart a blocking wait, which would never see the flag.
  for (pid_t ended = 0; (ended = ::waitpid(child, &status, WNOHANG)) != child;) {
    if (ended < 0) fail_system(command.front(), "wait for it", errno);
    if (stop && !told_to_stop) told_to_stop = ::kill(child, SIGTERM) == 0;
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

Captured capture_child(Arguments command, const Path& temp_folder, const std::atomic<bool>& stop) {
  const File output = File::temporary(temp_folder);
  const File errors = File::temporary(temp_folder);
  const int status = run_child(std::move(command), output, errors, stop);
  return {status, contents(output), contents(errors)};
}

}  // namespace shardvec
