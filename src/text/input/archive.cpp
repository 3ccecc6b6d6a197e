#include "text/input/archive.hpp"

#include <archive.h>
#include <archive_entry.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <clocale>

#include "core/bytes.hpp"
#include "core/error.hpp"
#include "text/strings.hpp"

namespace shardvec {
namespace {

bool is_tar(Stream& stream) {
  using namespace std::string_view_literals;
  constexpr size_t kMagicAt = 257;
  const std::string_view head = stream.peek(512);
  return head.size() >= 512 && (head.substr(kMagicAt, 6) == "ustar\0"sv || head.substr(kMagicAt, 8) == "ustar  \0"sv);
}

// Office documents are zip archives, of markup that must not be taken for text.
bool is_office_document(Stream& stream) {
  const std::string_view head = stream.peek(4096).substr(0, 4096);
  constexpr size_t kFirstNameAt = 30;
  if (!head.starts_with("PK\3\4") || head.size() < kFirstNameAt) return false;
  return std::ranges::any_of(
      std::array{"[Content_Types].xml", "_rels/", "docProps/", "xl/", "word/document", "word/_rels", "mimetype"},
      [&](const char* first_name) { return head.substr(kFirstNameAt).starts_with(first_name); });
}

bool is_zip(Stream& stream) {
  const std::string_view head = stream.peek(4);
  return head.starts_with("PK\3\4") || head.starts_with("PK\5\6");
}

// Counts the links in a piece of a zip's directory, and leaves only what may start an entry that the next piece ends.
uint64_t take_links(std::string& directory) {
  constexpr size_t kSystemAt = 5;
  constexpr size_t kModeAt = 40;
  constexpr size_t kEntryBytes = 46;
  constexpr char kUnix = 3;
  uint64_t links = 0;
  std::string_view rest = directory;
  for (; rest.size() >= kEntryBytes; rest.remove_prefix(1)) {
    if (!rest.starts_with("PK\1\2") || rest[kSystemAt] != kUnix) continue;
    links += S_ISLNK(ByteReader(rest.substr(kModeAt), "zip").get<uint16_t>()) ? 1 : 0;
  }
  directory.erase(0, directory.size() - rest.size());
  return links;
}

}  // namespace

bool is_archive(Stream& stream) { return is_zip(stream) ? !is_office_document(stream) : is_tar(stream); }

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

Archive::Archive(StreamPointer source, std::string_view codec, int (*enable)(archive*))
    : source_(std::move(source)), format_(codec), handle_(archive_read_new(), archive_read_free) {
  if (!handle_) throw std::bad_alloc();
  if (enable == nullptr) {
    format_ = is_zip(*source_) ? "zip" : "tar";
    prepare_seeking();
  }
  if (format_ == "zip") {
    check((can_seek() ? archive_read_support_format_zip_seekable
                      : archive_read_support_format_zip_streamable)(handle_.get()));
  } else if (format_ == "tar") {
    check(archive_read_support_format_tar(handle_.get()));
    check(archive_read_set_options(handle_.get(), "tar:read_concatenated_archives"));
  } else if (enable(handle_.get()) == ARCHIVE_OK) {
    check(archive_read_support_format_raw(handle_.get()));
    check(archive_read_support_format_empty(handle_.get()));
  } else {
    fail("{}: this libarchive cannot read {}; decompress the file into a pipe, and give - as the input", name(), codec);
  }
  open();
  if (enable != nullptr && archive_filter_count(handle_.get()) < 2)
    fail_stream(name(), format_, "its header is incomplete");
}

void Archive::prepare_seeking() {
  if (const std::optional<FileRange>& stored = source_->stored; stored && stored->begin == 0) {
    file_ = stored->file.get();
    size_ = stored->end;
  }
  if (format_ == "zip") {
    for (size_t wanted = Stream::kPieceBytes; size_ == 0 && wanted <= kLargestHeldZip; wanted *= 2) {
      if (const size_t held = source_->peek(wanted).size(); held < wanted) size_ = held;
    }
    const size_t tail = std::min<uint64_t>(size_, ZipEnd::kLongestBytes);
    zip_end_ = ZipEnd::find(bytes_at(size_ - tail, tail), size_);
    // Reading from the front finds what is wrong, if anything is.
    if (!zip_end_ || !zip_end_->is_exact) size_ = 0;
  }
  if (!can_seek()) file_ = nullptr;
  if (file_ != nullptr) source_->meter()->set_size(size_);
}

std::string_view Archive::bytes_at(uint64_t offset, size_t most) {
  if (file_ == nullptr) return source_->peek(0).substr(offset, most);
  piece_.resize(std::min<uint64_t>(most, size_ - offset));
  file_->read_at(offset, piece_);
  return piece_;
}

int64_t Archive::seek(int64_t offset, int whence) {
  const auto size = static_cast<int64_t>(size_);
  offset += whence == SEEK_END ? size : whence == SEEK_CUR ? static_cast<int64_t>(position_) : 0;
  position_ = static_cast<uint64_t>(std::clamp<int64_t>(offset, 0, size));
  return static_cast<int64_t>(position_);
}

void Archive::open() {
  const auto supply = [](archive*, void* context, const void** bytes) -> la_ssize_t {
    auto& self = *static_cast<Archive*>(context);
    try {
      const std::string_view piece = self.take_piece();
      *bytes = piece.data();
      return std::ssize(piece);
    } catch (...) {
      self.failure_ = std::current_exception();
      return ARCHIVE_FATAL;
    }
  };
  const auto seek = [](archive*, void* context, la_int64_t offset, int whence) -> la_int64_t {
    return static_cast<Archive*>(context)->seek(offset, whence);
  };
  const auto skip = [](archive*, void* context, la_int64_t bytes) -> la_int64_t {
    auto& self = *static_cast<Archive*>(context);
    const auto start = static_cast<int64_t>(self.position_);
    return self.can_seek() ? self.seek(bytes, SEEK_CUR) - start : 0;
  };
  if (can_seek()) check(archive_read_set_seek_callback(handle_.get(), seek));
  check(archive_read_open2(handle_.get(), this, nullptr, supply, skip, nullptr));
  is_open_ = true;
}

std::string_view Archive::take_piece() {
  const std::string_view piece = can_seek() ? bytes_at(position_, Stream::kPieceBytes) : source_->peek_some();
  if (!can_seek()) source_->skip(piece.size());
  if (const size_t last = piece.find_last_not_of('\0'); last != kNowhere) content_end_ = position_ + last + 1;
  position_ += piece.size();
  if (format_ == "zip" && !can_seek()) {
    tail_.erase(0, tail_.size() - std::min(tail_.size(), ZipEnd::kLongestBytes));
    tail_.append(piece);
  }
  return piece;
}

void Archive::check(int64_t status) const {
  if (failure_) std::rethrow_exception(failure_);
  if (status >= 0) return;
  // Until it has chosen a format, libarchive answers this through a stray pointer.
  if (is_open_ && archive_read_has_encrypted_entries(handle_.get()) > 0) {
    fail("{}: the archive is encrypted; unpack it into a pipe, and give - as the input", name());
  }
  const char* detail = archive_error_string(handle_.get());
  if (detail != nullptr && std::string_view(detail).find("compression method") != kNowhere) {
    fail("{}: {}; pipe it in with `unzip -p FILE`, and give - as the input", name(), detail);
  }
  if (!can_seek() && !member_size_ &&
      (member_method_is("bzip") || member_method_is("lzma") || member_method_is("xz"))) {
    fail("{}: this zip was written to a stream, with bzip2 or LZMA; name it as a whole file of its own", name());
  }
  fail_stream_at(name(), format_, detail != nullptr ? trim(detail) : "it ends too soon", position_);
}

bool Archive::next() {
  // libarchive converts names to the thread's locale, and loses those that the "C" locale cannot spell.
  static const locale_t utf8 = ::newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  const std::shared_ptr<std::remove_pointer_t<locale_t>> locale_restored(::uselocale(utf8), ::uselocale);
  while (true) {
    archive_entry* entry = nullptr;
    const int status = archive_read_next_header(handle_.get(), &entry);
    if (status == ARCHIVE_EOF) break;
    member_is_link_ = status > ARCHIVE_FATAL &&
                      (archive_entry_filetype(entry) == AE_IFLNK || archive_entry_hardlink(entry) != nullptr);
    if (status == ARCHIVE_FATAL && !failure_ && can_seek() && zip_end_ && members_ > 0) fail_missing_members();
    // A warning is about the spelling of a name, and where a link points does not matter.
    check(status == ARCHIVE_WARN || member_is_link_ ? ARCHIVE_OK : status);
    ++members_;
    // A zip of what a device gave has the device's type.
    const bool has_data =
        archive_entry_filetype(entry) == AE_IFREG || (format_ == "zip" && archive_entry_size(entry) > 0);
    if (!has_data && !member_is_link_) continue;
    member_unpacks_ = format_ == "zip" || archive_entry_sparse_count(entry) > 0;
    member_size_ =
        archive_entry_size_is_set(entry) != 0 ? std::optional<uint64_t>(archive_entry_size(entry)) : std::nullopt;
    const char* path = archive_entry_pathname(entry);
    member_path_ = path != nullptr ? path : "unnamed";
    return true;
  }
  check(ARCHIVE_OK);
  format_ == "zip" ? check_zip_end() : check_end();
  return false;
}

// libarchive takes whatever it does not recognise for the end, or skips it.
void Archive::check_end() {
  if (format_ == "tar" && archive_filter_bytes(handle_.get(), 0) == archive_read_header_position(handle_.get())) {
    fail_stream_at(name(), format_, "it has no end mark", position_);
  }
  // The checksum of a compressed archive comes after its end mark.
  while (!take_piece().empty()) continue;
  const auto understood = static_cast<uint64_t>(archive_filter_bytes(handle_.get(), -1));
  if (content_end_ > understood) fail_stream_at(name(), format_, "it breaks off", understood);
}

void Archive::check_zip_end() {
  if (!can_seek()) {
    const uint64_t unread = position_ - static_cast<uint64_t>(archive_filter_bytes(handle_.get(), 0));
    std::string directory = tail_.substr(tail_.size() - std::min<uint64_t>(unread, tail_.size()));
    links_ += take_links(directory);
    for (std::string_view piece; !(piece = take_piece()).empty();) links_ += take_links(directory.append(piece));
    zip_end_ = ZipEnd::find(tail_, position_);
  }
  if (!zip_end_) fail_stream_at(name(), format_, "it has no end record", position_);
  if (zip_end_->is_joined) {
    fail("{}: it is several zip archives joined, or damaged; give each as an input of its own", name());
  }
  if (zip_end_->members != UINT16_MAX && zip_end_->members != static_cast<uint16_t>(members_)) fail_missing_members();
}

void Archive::fail_missing_members() const {
  const uint16_t listed = zip_end_.value_or(ZipEnd()).members;
  fail_stream(name(), format_, fmt::format("it lists {} members, and {} were found", listed, members_));
}

bool Archive::member_method_is(std::string_view method) const {
  const char* description = format_ == "zip" && is_open_ ? archive_format_name(handle_.get()) : nullptr;
  return description != nullptr && std::string_view(description).find(method) != kNowhere;
}

uint64_t Archive::memory() const {
  // libarchive's entry for a member is up to three times the directory's.
  return (file_ == nullptr ? size_ : 0) + (can_seek() && zip_end_ ? 3 * uint64_t{zip_end_->directory_bytes} : 0);
}

uint64_t Archive::member_memory() const {
  return member_method_is("lzma") || member_method_is("xz") ? std::min(member_size_.value_or(kLzmaMemory), kLzmaMemory)
                                                            : 0;
}

size_t Archive::read(std::span<char> buffer) {
  // libarchive calls an empty LZMA member damaged.
  if (member_size_ == 0U && member_method_is("lzma")) return 0;
  if (file_ != nullptr) source_->meter()->check(member_size_.value_or(0));
  const int64_t start = archive_filter_bytes(handle_.get(), 0);
  const la_ssize_t got = archive_read_data(handle_.get(), buffer.data(), buffer.size());
  check(got);
  const auto taken = static_cast<uint64_t>(archive_filter_bytes(handle_.get(), 0) - start);
  if (file_ != nullptr) source_->meter()->add_read(taken);
  return static_cast<size_t>(got);
}

StreamPointer Archive::open_member() {
  auto member = std::make_shared<Stream>(fmt::format("{}({})", name(), member_path_),
                                         std::bind_front(&Archive::read, this), source_->meter(), member_unpacks_);
  // A member that is cut short is left for reading to report.
  const auto begin = static_cast<uint64_t>(archive_filter_bytes(handle_.get(), 0));
  if (file_ != nullptr && !member_unpacks_ && member_size_ && begin + *member_size_ <= size_)
    member->stored = {source_->stored->file, begin, begin + *member_size_};
  return member;
}

}  // namespace shardvec
