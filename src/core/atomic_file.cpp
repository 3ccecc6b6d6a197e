#include "core/atomic_file.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <cerrno>
#include <random>

#include "core/claim.hpp"
#include "core/error.hpp"
#include "core/text.hpp"
#include "signal_safe_set.hpp"

namespace shardvec {
namespace {

namespace fs = std::filesystem;

SignalSafeSet<char> partial_files;

File open_for_writing(const std::string& path, int flags, const std::string& name) {
  const int descriptor = ::open(path.c_str(), flags | O_CLOEXEC, 0666);
  if (descriptor < 0) fail_system(name, "write it", errno);
  return {descriptor, name};
}

bool is_named(const File& file, const std::string& path) {
  struct stat opened {};
  struct stat named {};
  return ::fstat(file.descriptor(), &opened) == 0 && ::stat(path.c_str(), &named) == 0 && opened.st_ino == named.st_ino;
}

// Through a link, the file it points to is replaced and the link stays.
Path follow_links(Path path) {
  std::error_code ignored;
  for (int hops = 0; hops < 40 && fs::is_symlink(path, ignored); ++hops) {
    path = path.parent_path() / fs::read_symlink(path, ignored);
  }
  return path;
}

// Makes the rename survive a power cut. Some file systems cannot sync a folder, so failure is no error.
void sync_folder_of(const Path& path) {
  const Path folder = path.has_parent_path() ? path.parent_path() : ".";
  const File opened(::open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC), folder.string());
  if (opened.descriptor() >= 0) ::fsync(opened.descriptor());
}

}  // namespace

LockResult try_lock(const File& file) {
  if (::flock(file.descriptor(), LOCK_EX | LOCK_NB) == 0) return LockResult::locked;
  return errno == EWOULDBLOCK ? LockResult::held_elsewhere : LockResult::unsupported;
}

AtomicFile::AtomicFile(const Path& path) {
  const std::string name = path.string();
  if (name.empty()) fail<UsageError>("an output's name is empty; name a file");
  if (name == "-" || name == "/dev/stdout") {
    file_ = File(::dup(STDOUT_FILENO), "standard output");
    return;
  }
  struct stat earlier {};
  const bool exists = ::stat(name.c_str(), &earlier) == 0;
  if (exists && !S_ISREG(earlier.st_mode)) {
    file_ = open_for_writing(name, O_WRONLY, name);
    return;
  }
  if (exists && ::access(name.c_str(), W_OK) != 0) fail_system(name, "replace it", errno);

  target_ = follow_links(path);
  std::string partial = target_.string() + ".partial";
  file_ = open_for_writing(partial, O_RDWR | O_CREAT | O_NOFOLLOW, name);
  const LockResult lock = try_lock(file_);
  if (lock == LockResult::unsupported) {
    // Without locks, only a name of our own keeps two writers apart.
    ::unlink(partial.c_str());
    partial += fmt::format("-{:08x}", std::random_device()());
    file_ = open_for_writing(partial, O_RDWR | O_CREAT | O_EXCL, name);
  } else if (lock == LockResult::held_elsewhere || !is_named(file_, partial)) {
    fail(
        "{}: already being written, by another shardvec or for another option; give each output its own name. "
        "To train one model with several tasks, launch shardvec-mpi",
        name);
  }
  if (::ftruncate(file_.descriptor(), 0) != 0) fail_system(name, "write it", errno);
  if (exists) ::fchmod(file_.descriptor(), earlier.st_mode & 0777);
  partial_ = std::move(partial);
  partial_files.add(partial_.c_str());
}

AtomicFile::~AtomicFile() {
  if (partial_.empty()) return;
  partial_files.remove(partial_.c_str());
  ::unlink(partial_.c_str());
}

uint64_t AtomicFile::free_bytes() const {
  struct statvfs disk {};
  if (::fstatvfs(file_.descriptor(), &disk) != 0 || disk.f_blocks == 0) return UINT64_MAX;
  return uint64_t{disk.f_bavail} * disk.f_frsize;
}

void AtomicFile::require_room(uint64_t bytes) const {
  if (partial_.empty()) return;
  rlimit limit{};
  if (::getrlimit(RLIMIT_FSIZE, &limit) == 0 && bytes > limit.rlim_cur) fail_system(file_.name(), "write it", EFBIG);
  if (const uint64_t room = free_bytes(); bytes > room) {
    fail("{}: needs {}, but its disk has {} free; free some space, or choose another disk", file_.name(),
         format_bytes(bytes), format_bytes(room));
  }
}

void AtomicFile::commit() {
  if (partial_.empty()) return;
  if (::fsync(file_.descriptor()) != 0) fail_system(file_.name(), "write it", errno);
  if (::rename(partial_.c_str(), target_.c_str()) != 0) fail_system(file_.name(), "replace it", errno);
  partial_files.remove(partial_.c_str());
  partial_.clear();
  sync_folder_of(target_);
}

void write_whole_file(const Path& path, std::string_view bytes) {
  AtomicFile output(path);
  output.write(bytes);
  output.commit();
}

void remove_partial_files() noexcept {
  remove_claims();
  partial_files.for_each([](const char* path) { ::unlink(path); });
}

}  // namespace shardvec
