#include "files/file.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>

#include "core/error.hpp"
#include "files/guard.hpp"
#include "files/signal_safe_set.hpp"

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

SignalSafeSet<MappedFile> mapped_files;

void* address_of(std::string_view bytes) { return const_cast<char*>(bytes.data()); }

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

File File::opened(int descriptor, std::string_view name, std::string_view action) {
  if (descriptor < 0) fail_system(name, action, errno);
  return {descriptor, std::string(name)};
}

File File::open(const Path& path) {
  File file = path == "-" ? opened(::fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0), "standard input", "open it")
                          : open_to_identify(path);
  if (S_ISDIR(status_of(file).st_mode)) fail_system(file.name(), "read it", EISDIR);
  note_input(file);
  return file;
}

File File::open_or_create(const Path& path) {
  return opened(::open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666), path.native(), "write it");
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
  File copy = opened(::fcntl(descriptor_, F_DUPFD_CLOEXEC, 0), name_, "open it");
  copy.name_ = std::move(name);
  return copy;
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

MappedFile::MappedFile(File file) : file_(std::move(file)) {
  if (!file_.is_regular()) fail("{}: this must be a regular file, not a pipe; save it to disk first", file_.name());
  const uint64_t size = file_.size();
  if (size == 0) return;
  void* address = ::mmap(nullptr, size, PROT_READ, MAP_SHARED, file_.descriptor(), 0);
  if (address == MAP_FAILED) fail_system(file_.name(), "map it", errno);
  bytes_ = {static_cast<const char*>(address), size};
  mapped_files.add(this);
}

MappedFile::~MappedFile() {
  if (bytes_.empty()) return;
  mapped_files.remove(this);
  ::munmap(address_of(bytes_), bytes_.size());
}

void MappedFile::read_ahead(uint64_t offset, uint64_t size) const {
  ::posix_fadvise(file_.descriptor(), static_cast<off_t>(offset), static_cast<off_t>(size), POSIX_FADV_WILLNEED);
}

void MappedFile::release() const { ::madvise(address_of(bytes_), bytes_.size(), MADV_DONTNEED); }

void MappedFile::evict() const {
  release();
  ::posix_fadvise(file_.descriptor(), 0, 0, POSIX_FADV_DONTNEED);
}

const char* mapped_file_name(const void* address) noexcept {
  const char* name = nullptr;
  mapped_files.for_each([&](const MappedFile* mapped) {
    const auto offset = reinterpret_cast<uintptr_t>(address) - reinterpret_cast<uintptr_t>(mapped->bytes().data());
    if (offset < mapped->bytes().size()) name = mapped->file().name().c_str();
  });
  return name;
}

}  // namespace shardvec
