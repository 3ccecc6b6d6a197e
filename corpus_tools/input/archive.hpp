// tar and zip archives, and the codecs that libarchive checks well, read front to back without seeking.
#pragma once

#include <exception>

#include "corpus_tools/input/stream.hpp"

struct archive;

namespace shardvec {

bool is_archive(Stream& stream);

class Archive {
 public:
  explicit Archive(StreamPointer source);
  // One compressed stream as an archive of one member. `enable` is an archive_read_support_filter function.
  Archive(StreamPointer source, std::string_view codec, int (*enable)(archive*));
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

 private:
  void open();
  std::string_view take_piece();
  void check(int64_t status) const;
  void check_end();
  void check_zip_end() const;

  StreamPointer source_;
  std::string_view format_;
  std::unique_ptr<archive, int (*)(archive*)> handle_;
  bool is_open_ = false;
  std::string member_path_;
  bool member_is_link_ = false;
  uint64_t members_ = 0;
  uint64_t bytes_taken_ = 0;
  uint64_t content_end_ = 0;  // past the last byte taken that is not zero
  std::string tail_;          // of a zip, whose end record it holds
  // An exception may not cross libarchive's frames.
  std::exception_ptr failure_;
};

}  // namespace shardvec
