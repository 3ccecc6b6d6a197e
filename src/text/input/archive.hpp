// tar and zip archives, and lz4.
#pragma once

#include <cstdint>
#include <exception>
#include <optional>
#include <string>

#include "text/input/stream.hpp"

struct archive;

namespace shardvec {

// The record that ends a zip, for the checks that libarchive does not make.
struct ZipEnd {
  static constexpr size_t kLongestBytes = size_t{80} << 10;

  // `tail` is the last bytes of a zip of that size.
  static std::optional<ZipEnd> find(std::string_view tail, uint64_t size);

  uint16_t members = 0;          // all ones, or wrapped round, if there are more
  uint32_t directory_bytes = 0;  // likewise
  bool is_joined = false;        // to an earlier zip, or to other bytes
  bool is_exact = false;         // so that the directory can be found by seeking
};

// The dictionary of the highest preset.
inline constexpr uint64_t kLzmaMemory = uint64_t{64} << 20;

// A tar, or a zip that is not an office document.
bool is_archive(Stream& stream);

class Archive {
 public:
  // Only a zip's directory, at its end, tells links from files and gives the sizes that a streaming writer left out.
  // It is read first if the zip is a file, or is smaller than this.
  static constexpr size_t kLargestHeldZip = size_t{8} << 20;

  // With a codec, one compressed stream is an archive of one member. `enable` is its archive_read_support_filter.
  explicit Archive(StreamPointer source, std::string_view codec = {}, int (*enable)(archive*) = nullptr);
  Archive(const Archive&) = delete;
  Archive& operator=(const Archive&) = delete;

  // Moves to the next regular file or link, or returns false at the end.
  bool next();
  const std::string& member_path() const { return member_path_; }
  bool member_is_link() const { return member_is_link_; }
  const std::string& name() const { return source_->name(); }
  size_t read(std::span<char> buffer);
  // Borrows the archive, and is valid until next().
  StreamPointer open_member();

  // Whether members can be passed over without reading them.
  bool is_in_seekable_file() const { return file_ != nullptr; }
  // Estimates of what the archive holds, and of what decoding this member adds.
  uint64_t memory() const;
  uint64_t member_memory() const;
  // At the end of a zip that was read front to back: the members that prove to have been links.
  uint64_t unnoticed_links() const { return links_; }

 private:
  void prepare_seeking();
  bool can_seek() const { return size_ > 0; }
  std::string_view bytes_at(uint64_t offset, size_t most);
  int64_t seek(int64_t offset, int whence);
  bool member_method_is(std::string_view method) const;
  void open();
  std::string_view take_piece();
  void check(int64_t status) const;
  void check_end();
  void check_zip_end();
  [[noreturn]] void fail_missing_members() const;

  StreamPointer source_;
  std::string_view format_;
  std::unique_ptr<archive, int (*)(archive*)> handle_;
  bool is_open_ = false;
  // If it can seek, its bytes are in the file, or else have all been peeked at.
  uint64_t size_ = 0;
  const File* file_ = nullptr;
  std::string piece_;
  std::optional<ZipEnd> zip_end_;
  uint64_t links_ = 0;
  std::string member_path_;
  bool member_is_link_ = false;
  bool member_unpacks_ = false;
  std::optional<uint64_t> member_size_;
  uint64_t members_ = 0;
  uint64_t position_ = 0;
  uint64_t content_end_ = 0;  // past the last byte taken that is not zero
  std::string tail_;          // of a zip, whose end record it holds
  // An exception may not cross libarchive's frames.
  std::exception_ptr failure_;
};

}  // namespace shardvec
