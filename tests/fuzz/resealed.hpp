// A fuzzer cannot guess a checksum, so a mutated pack or checkpoint is given the right ones. That takes the mutation
// past the envelope to the parsers behind it.
#pragma once

#include <sys/mman.h>

#include <algorithm>

#include "core/bytes.hpp"
#include "core/error.hpp"
#include "files/file.hpp"

namespace shardvec::test {

inline std::string resealed(std::string bytes) {
  constexpr size_t kSectionCount = 12;
  constexpr size_t kFileBytes = 16;
  constexpr size_t kDirectoryOffset = 24;
  constexpr size_t kDirectoryChecksum = 32;
  constexpr size_t kHeaderChecksum = 40;
  constexpr size_t kHeaderBytes = 48;
  if (bytes.size() < kHeaderBytes) return bytes;
  const std::string_view view = bytes;
  const auto get = [&](size_t at) { return ByteReader(view.substr(at), "").get<uint64_t>(); };
  const auto set = [&](size_t at, uint64_t value) { std::memcpy(&bytes[at], &value, sizeof value); };
  const size_t directory = std::clamp<uint64_t>(get(kDirectoryOffset), kHeaderBytes, bytes.size());
  auto sections = static_cast<uint32_t>(get(kSectionCount));
  for (size_t entry = directory, offset = kHeaderBytes; sections > 0 && entry + 16 <= bytes.size();
       --sections, entry += 16) {
    const std::string_view section = view.substr(offset, get(entry));
    set(entry + 8, checksum(section));
    offset += section.size();
  }
  set(kFileBytes, bytes.size());
  set(kDirectoryChecksum, checksum(view.substr(directory)));
  set(kHeaderChecksum, checksum(view.substr(0, kHeaderChecksum)));
  return bytes;
}

// Calls open(path) on the input as it is, and again resealed.
template <class Open>
void try_both(const uint8_t* data, size_t size, Open open) {
  const std::string given(reinterpret_cast<const char*>(data), size);
  for (const std::string& bytes : {given, resealed(given)}) {
    const File file(::memfd_create("input", 0), "input");
    file.write(bytes);
    try {
      open(Path("/proc/self/fd") / std::to_string(file.descriptor()));
    } catch (const Error&) {
      continue;
    }
  }
}

}  // namespace shardvec::test
