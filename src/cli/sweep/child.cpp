#include "cli/sweep/child.hpp"

#include <fcntl.h>
#include <omp.h>
#include <sched.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <csignal>
#include <thread>

#include "core/error.hpp"

namespace shardvec::cli {
namespace {

// Under OMP_PROC_BIND, OpenMP has pinned this thread to one place, and a child would take that for all it may use.
void release_binding() {
  cpu_set_t cpus;
  CPU_ZERO(&cpus);
  for (int place = 0; place < omp_get_num_places(); ++place) {
    std::vector<int> ids(omp_get_place_num_procs(place));
    omp_get_place_proc_ids(place, ids.data());
    for (const int id : ids) CPU_SET(id, &cpus);
  }
  if (CPU_COUNT(&cpus) > 0) ::sched_setaffinity(0, sizeof cpus, &cpus);
}

pid_t spawn(Arguments& command, const File& output, const File& errors) {
  release_binding();
  std::vector<char*> words;
  for (std::string& word : command) words.push_back(word.data());
  words.push_back(nullptr);

  posix_spawn_file_actions_t actions;
  ::posix_spawn_file_actions_init(&actions);
  ::posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  ::posix_spawn_file_actions_adddup2(&actions, output.descriptor(), STDOUT_FILENO);
  ::posix_spawn_file_actions_adddup2(&actions, errors.descriptor(), STDERR_FILENO);
  pid_t child = 0;
  const int error = ::posix_spawnp(&child, words.front(), &actions, nullptr, words.data(), environ);
  ::posix_spawn_file_actions_destroy(&actions);
  if (error == ENOENT) fail("{}: no such program; check that it is installed and on PATH", command.front());
  if (error != 0) fail_system(command.front(), "run it", error);
  return child;
}

std::string contents(const File& file) {
  std::string text(file.size(), '\0');
  file.read_at(0, text);
  return text;
}

}  // namespace

std::string own_program() { return std::filesystem::read_symlink("/proc/self/exe").string(); }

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

}  // namespace shardvec::cli
