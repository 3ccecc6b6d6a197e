#include "files/file.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>

#include "core/error.hpp"
#include "files/guard.hpp"

namespace shardvec {
namespace {

struct stat status_of(const File& file) {
  struct stat status {};
  if (::fstat(file.descriptor(), &status) != 0) fail_system(file.name(), "examine it", errno);
  return status;
}

// Repeats a system call that may move fewer bytes than asked. Stops early only at the end of the file.
template <class Transfer>
size_t transfer_all(const File& file, std::string_view action, size_t size, Transfer transfer) {
  size_t done = 0;
  while (done < size) {
    const ssize_t moved = transfer(done);
    if (moved == 0) break;
    if (moved > 0) {
      done += static_cast<size_t>(moved);
    } else if (errno == EAGAIN) {
      // A descriptor that we were given may have been set not to block.
      pollfd ready = {file.descriptor(), static_cast<short>(action == "read it" ? POLLIN : POLLOUT), 0};
      ::poll(&ready, 1, -1);
    } else if (errno != EINTR) {
      fail_system(file.name(), action, errno);
    }
  }
  return done;
}

}  // namespace

File::File(File&& other) noexcept : descriptor_(std::exchange(other.descriptor_, -1)), name_(std::move(other.name_)) {}

File& File::operator=(File&& other) noexcept {
  std::swap(descriptor_, other.descriptor_);
  std::swap(name_, other.name_);
  return *this;
}

File::~File() {
  if (descriptor_ >= 0) ::close(descriptor_);
}

File File::open(const Path& path) {
  const bool standard = path == "-";
  std::string name = standard ? "standard input" : path.string();
  const int descriptor =
      standard ? ::fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0) : ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) fail_system(name, "open it", errno);
  File file(descriptor, std::move(name));
  if (S_ISDIR(status_of(file).st_mode)) fail_system(file.name(), "read it", EISDIR);
  note_input(file);
  return file;
}

File File::open_or_create(const Path& path) {
  const int descriptor = ::open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
  if (descriptor < 0) fail_system(path.string(), "write it", errno);
  return {descriptor, path.string()};
}

File File::temporary(const Path& folder) {
  std::string pattern = (folder / "shardvec-XXXXXX").string();
  const int descriptor = ::mkostemp(pattern.data(), O_CLOEXEC);
  if (descriptor < 0) fail_system(folder.string(), "create a temporary file there", errno);
  File file(descriptor, "a temporary file in " + folder.string());
  if (::unlink(pattern.c_str()) != 0) fail_system(pattern, "remove it", errno);
  return file;
}

File File::duplicate(std::string name) const {
  const int descriptor = ::fcntl(descriptor_, F_DUPFD_CLOEXEC, 0);
  if (descriptor < 0) fail_system(name_, "open it", errno);
  return {descriptor, std::move(name)};
}

size_t File::read(std::span<char> buffer) const {
  return transfer_all(*this, "read it", buffer.size(),
                      [&](size_t done) { return ::read(descriptor_, buffer.data() + done, buffer.size() - done); });
}

void File::read_at(uint64_t offset, std::span<char> buffer) const {
  const size_t got = transfer_all(*this, "read it", buffer.size(), [&](size_t done) {
    return ::pread(descriptor_, buffer.data() + done, buffer.size() - done, static_cast<off_t>(offset + done));
  });
  if (got < buffer.size()) fail("{}: the file was truncated while it was being read; restore it and run again", name_);
}

void File::write(std::string_view bytes) const {
  const size_t written = transfer_all(*this, "write it", bytes.size(), [&](size_t done) {
    return ::write(descriptor_, bytes.data() + done, bytes.size() - done);
  });
  if (written < bytes.size()) fail_system(name_, "write it", ENOSPC);
}

void File::write_at(uint64_t offset, std::string_view bytes) const {
  const size_t written = transfer_all(*this, "write it", bytes.size(), [&](size_t done) {
    return ::pwrite(descriptor_, bytes.data() + done, bytes.size() - done, static_cast<off_t>(offset + done));
  });
  if (written < bytes.size()) fail_system(name_, "write it", ENOSPC);
}

uint64_t File::size() const { return static_cast<uint64_t>(status_of(*this).st_size); }

bool File::is_regular() const { return S_ISREG(status_of(*this).st_mode); }

std::string read_whole_file(const Path& path) {
  const File file = File::open(path);
  std::string bytes;
  std::string piece(size_t{1} << 16, '\0');
  while (const size_t got = file.read(piece)) bytes.append(piece, 0, got);
  return bytes;
}

}  // namespace shardvec
