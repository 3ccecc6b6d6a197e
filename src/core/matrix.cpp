#include "core/matrix.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>

#include "core/error.hpp"
#include "core/text.hpp"

namespace shardvec {
namespace {

constexpr size_t kHugePage = size_t{2} << 20;

}  // namespace

PageBuffer::PageBuffer(size_t bytes) {
  if (bytes == 0) return;
  const bool huge = bytes >= kHugePage;
  const size_t mapped = huge ? round_up(bytes, kHugePage) + kHugePage : bytes;
  void* address = ::mmap(nullptr, mapped, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (address == MAP_FAILED) fail<OutOfMemory>("cannot allocate {}; give the job more memory", format_bytes(bytes));
  mapping_ = {static_cast<std::byte*>(address), mapped};
  const auto start = reinterpret_cast<uintptr_t>(address);
  bytes_ = mapping_.subspan(huge ? round_up(start, kHugePage) - start : 0, bytes);
  if (huge) ::madvise(bytes_.data(), round_up(bytes, kHugePage), MADV_HUGEPAGE);
}

PageBuffer::PageBuffer(int descriptor, const std::string& name, uint64_t offset, size_t bytes) : is_file_(true) {
  if (bytes == 0) return;
  const size_t lead = offset % static_cast<uint64_t>(::sysconf(_SC_PAGESIZE));
  void* address = ::mmap(nullptr, lead + bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_NORESERVE, descriptor,
                         static_cast<off_t>(offset - lead));
  if (address == MAP_FAILED) fail_system(name, "map it", errno);
  mapping_ = {static_cast<std::byte*>(address), lead + bytes};
  bytes_ = mapping_.subspan(lead);
}

PageBuffer::PageBuffer(PageBuffer&& other) noexcept
    : mapping_(std::exchange(other.mapping_, {})), bytes_(std::exchange(other.bytes_, {})), is_file_(other.is_file_) {}

PageBuffer& PageBuffer::operator=(PageBuffer&& other) noexcept {
  PageBuffer taken(std::move(other));
  std::swap(mapping_, taken.mapping_);
  std::swap(bytes_, taken.bytes_);
  is_file_ = taken.is_file_;
  return *this;
}

PageBuffer::~PageBuffer() {
  if (!mapping_.empty()) ::munmap(mapping_.data(), mapping_.size());
}

void PageBuffer::discard_front(size_t bytes) const { ::madvise(data(), bytes / kHugePage * kHugePage, MADV_DONTNEED); }

void PageBuffer::evict() const {
  if (is_file_) ::madvise(mapping_.data(), mapping_.size(), MADV_DONTNEED);
}

Matrix Matrix::take_front(size_t rows) {
  constexpr size_t kStep = 4096;
  Matrix front(rows, dim_);
  for (size_t index = 0; index < rows; ++index) {
    std::ranges::copy(row(index), front.row(index).begin());
    if (index % kStep == 0) buffer_.discard_front(index * stride() * sizeof(float));
  }
  buffer_.skip(rows * stride() * sizeof(float));
  rows_ -= rows;
  return front;
}

Matrix Matrix::copy() const {
  Matrix copied(rows_, dim_);
  std::copy_n(data(), rows_ * stride(), copied.data());
  return copied;
}

}  // namespace shardvec
