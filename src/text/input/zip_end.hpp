// The directory and the record that end a zip, for the checks that libarchive does not make.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace shardvec {

struct ZipEnd {
  static constexpr size_t kLongestBytes = size_t{80} << 10;

  // `tail` is the last bytes of a zip of that size.
  static std::optional<ZipEnd> find(std::string_view tail, uint64_t size);

  uint16_t members = 0;          // all ones, or wrapped round, if there are more
  uint32_t directory_bytes = 0;  // likewise
  bool is_joined = false;        // to an earlier zip, or to other bytes
  bool is_exact = false;         // so that the directory can be found by seeking
};

// Counts the links in a zip's directory, which is given in pieces.
class ZipLinkCounter {
 public:
  void add(std::string_view piece);
  uint64_t links() const { return links_; }

 private:
  std::string unread_;
  uint64_t links_ = 0;
};

}  // namespace shardvec
