#include "files/mapped_file.hpp"

#include <fcntl.h>
#include <sys/mman.h>

#include <algorithm>
#include <cerrno>

#include "core/error.hpp"
#include "signal_safe_set.hpp"

namespace shardvec {
namespace {

SignalSafeSet<MappedFile> mapped_files;

void* address_of(std::string_view bytes) { return const_cast<char*>(bytes.data()); }

}  // namespace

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
