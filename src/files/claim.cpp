#include "files/claim.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <charconv>
#include <condition_variable>
#include <csignal>
#include <cstdlib>
#include <fstream>
#include <mutex>
#include <random>

#include "core/bytes.hpp"
#include "core/error.hpp"
#include "files/signal_safe_set.hpp"

namespace shardvec {
namespace {

SignalSafeSet<char> claimed_paths;

// Written as "{place:08x}{process:06x}{job:08x}{restarts:04x}-{random:09x}".
struct Claimant {
  uint32_t place;  // within one place, a process number means one process
  uint32_t process;
  uint32_t job;  // 0 outside Slurm
  uint32_t restarts;
};

std::string first_line_of(const std::string& path) {
  std::ifstream stream(path);
  std::string line;
  std::getline(stream, line);
  return line;
}

std::string slurm_variable(const char* name) {
  const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): nothing sets variables
  return value == nullptr ? "" : value;
}

uint32_t leading_number(std::string_view text, int base) {
  uint32_t number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number, base);
  return number;
}

Claimant this_claimant() {
  std::array<char, 256> host{};
  ::gethostname(host.data(), host.size() - 1);
  std::error_code ignored;
  const std::string place = host.data() + first_line_of("/proc/sys/kernel/random/boot_id") +
                            std::filesystem::read_symlink("/proc/self/ns/pid", ignored).string();
  const std::string job = slurm_variable("SLURM_JOB_ID");
  return {static_cast<uint32_t>(checksum(place)), static_cast<uint32_t>(::getpid()),
          job.empty() ? 0 : static_cast<uint32_t>(checksum(job + ' ' + slurm_variable("SLURM_CLUSTER_NAME"))),
          leading_number(slurm_variable("SLURM_RESTART_COUNT"), 10) & 0xFFFFU};
}

bool process_has_ended(uint32_t process) {
  if (::kill(static_cast<pid_t>(process), 0) != 0 && errno == ESRCH) return true;
  // One that nobody has waited for stays as a zombie. Its state follows its name, which is in brackets.
  const std::string status = first_line_of(fmt::format("/proc/{}/stat", process));
  const size_t name_end = status.rfind(')');
  return name_end != std::string::npos && status.compare(name_end, 3, ") Z") == 0;
}

// A free lock proves nothing, since it may be local to this node.
bool is_proved_dead(std::string_view tag) {
  const auto field = [&](size_t at, size_t digits) { return leading_number(tag.substr(at, digits), 16); };
  const Claimant maker = {field(0, 8), field(8, 6), field(14, 8), field(22, 4)};
  const Claimant self = this_claimant();
  if (maker.place == self.place) return process_has_ended(maker.process);
  return maker.job != 0 && maker.job == self.job && maker.restarts < self.restarts;
}

// Unlike flock, these locks span nodes on GPFS, and can be asked about without being taken.
struct flock whole_file_lock(short type = F_WRLCK) {
  struct flock lock {};
  lock.l_type = type;
  return lock;
}

double touched_at(const struct stat& status) {
  return static_cast<double>(status.st_mtim.tv_sec) + static_cast<double>(status.st_mtim.tv_nsec) * 1e-9;
}

void keep_fresh(const std::stop_token& stop, int descriptor, std::chrono::seconds heartbeat) {
  // Signals are for the threads of the program.
  sigset_t all;
  ::sigfillset(&all);
  ::pthread_sigmask(SIG_BLOCK, &all, nullptr);
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any stopping;
  while (!stopping.wait_for(lock, stop, heartbeat, [&] { return stop.stop_requested(); }))
    ::futimens(descriptor, nullptr);
}

}  // namespace

std::string Claim::new_tag() {
  const Claimant self = this_claimant();
  return fmt::format("{:08x}{:06x}{:08x}{:04x}-{:09x}", self.place, self.process, self.job, self.restarts,
                     std::random_device()());
}

bool Claim::is_tag(std::string_view text) {
  return text.size() == kTagBytes && text[26] == '-' &&
         text.find_first_not_of("0123456789abcdef-") == std::string::npos;
}

std::optional<Claim::Sighting> Claim::look_at(const Path& path, std::string_view tag) {
  // Opening makes NFS ask the server, and not its cache.
  const File file(::open(path.c_str(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC), path.string());
  struct stat status {};
  if (::fstat(file.descriptor(), &status) != 0 && ::lstat(path.c_str(), &status) != 0) return std::nullopt;
  struct flock lock = whole_file_lock();
  Maker maker = Maker::unknown;
  if (::fcntl(file.descriptor(), F_OFD_GETLK, &lock) == 0 && lock.l_type != F_UNLCK) {
    maker = Maker::alive;
  } else if (is_tag(tag) && is_proved_dead(tag)) {
    maker = Maker::dead;
  }
  return Sighting{maker, touched_at(status), status.st_size == 0};
}

Claim::Claim(const Path& path, const std::string& name, std::chrono::seconds heartbeat)
    : path_(path), file_(::open(path.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666), name) {
  struct stat status {};
  if (file_.descriptor() < 0 || ::fstat(file_.descriptor(), &status) != 0) fail_system(name, "write it", errno);
  made_ = touched_at(status);
  struct flock lock = whole_file_lock();
  ::fcntl(file_.descriptor(), F_OFD_SETLK, &lock);
  try {
    heart_ = std::jthread(keep_fresh, file_.descriptor(), heartbeat);
  } catch (const std::system_error& error) {
    ::unlink(path_.c_str());
    fail("{}: cannot start a thread to look after it: {}; raise `ulimit -u` or `ulimit -v`", name, error.what());
  }
  claimed_paths.add(path_.c_str());
}

Claim::~Claim() {
  heart_ = {};
  // A duplicate of the descriptor would keep the lock.
  struct flock unlock = whole_file_lock(F_UNLCK);
  ::fcntl(file_.descriptor(), F_OFD_SETLK, &unlock);
  // NFS keeps a file that is removed while open, under another name.
  file_ = {};
  ::unlink(path_.c_str());
  claimed_paths.remove(path_.c_str());
}

void Claim::follow_to(const Path& new_path) {
  claimed_paths.remove(path_.c_str());
  path_ = new_path;
  claimed_paths.add(path_.c_str());
}

std::vector<std::string> names_in(const Path& folder, std::string_view start) {
  std::vector<std::string> names;
  std::error_code error;
  for (std::filesystem::directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error)) {
    if (std::string name = entry->path().filename(); name.starts_with(start)) names.push_back(std::move(name));
  }
  return names;
}

void remove_claims() noexcept {
  claimed_paths.for_each([](const char* path) { ::unlink(path); });
}

}  // namespace shardvec
