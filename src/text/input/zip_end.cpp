#include "text/input/zip_end.hpp"

#include <sys/stat.h>

#include "core/bytes.hpp"

namespace shardvec {

std::optional<ZipEnd> ZipEnd::find(std::string_view tail, uint64_t size) {
  constexpr size_t kMembersAt = 10;
  constexpr size_t kRecordBytes = 22;
  // The zip64 record and its locator, which lie between the directory and the end record.
  constexpr size_t kZip64Bytes = 56;
  constexpr size_t kLocatorBytes = 20;
  constexpr uint32_t kLongestGap = 98;
  constexpr size_t kSearchedByLibarchive = 16000;
  const size_t record = tail.rfind("PK\5\6", tail.size() - kRecordBytes);
  if (tail.size() < kRecordBytes || record == tail.npos) return std::nullopt;
  const uint64_t position = size - tail.size() + record;
  ByteReader fields(tail.substr(record + kMembersAt), "zip");
  ZipEnd end = {.members = fields.get<uint16_t>(), .directory_bytes = fields.get<uint32_t>()};
  const auto directory_start = fields.get<uint32_t>();
  const uint64_t gap = position - directory_start - end.directory_bytes;
  // A field that is too narrow is all ones, or in some writers wraps round.
  end.is_joined =
      directory_start != UINT32_MAX && end.directory_bytes != UINT32_MAX && static_cast<uint32_t>(gap) > kLongestGap;
  end.is_exact = gap == 0;
  if (record >= kLocatorBytes && tail.substr(record - kLocatorBytes).starts_with("PK\6\7")) {
    const auto zip64_start = ByteReader(tail.substr(record - kLocatorBytes + 8), "zip").get<uint64_t>();
    end.is_exact = zip64_start + kZip64Bytes + kLocatorBytes == position;
  }
  end.is_exact = end.is_exact && !end.is_joined && tail.size() - record <= kSearchedByLibarchive;
  return end;
}

void ZipLinkCounter::add(std::string_view piece) {
  constexpr size_t kSystemAt = 5;
  constexpr size_t kModeAt = 40;
  constexpr size_t kEntryBytes = 46;
  constexpr char kUnix = 3;
  std::string_view rest = unread_.append(piece);
  for (; rest.size() >= kEntryBytes; rest.remove_prefix(1)) {
    if (!rest.starts_with("PK\1\2") || rest[kSystemAt] != kUnix) continue;
    links_ += S_ISLNK(ByteReader(rest.substr(kModeAt), "zip").get<uint16_t>()) ? 1 : 0;
  }
  unread_.erase(0, unread_.size() - rest.size());
}

}  // namespace shardvec
