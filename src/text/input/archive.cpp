#include "text/input/archive.hpp"

#include <archive.h>
#include <archive_entry.h>

#include <clocale>

#include "core/error.hpp"
#include "text/strings.hpp"

namespace shardvec {
namespace {

// libarchive converts names to the thread's locale, and loses those that the "C" locale cannot spell.
class Utf8Locale {
 public:
  Utf8Locale() {
    static const locale_t utf8 = ::newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
    previous_ = ::uselocale(utf8);
  }
  Utf8Locale(const Utf8Locale&) = delete;
  Utf8Locale& operator=(const Utf8Locale&) = delete;
  ~Utf8Locale() { ::uselocale(previous_); }

 private:
  locale_t previous_;
};

class MemberStream : public Stream {
 public:
  MemberStream(Archive& archive, std::shared_ptr<InputMeter> meter, bool unpacks)
      : Stream(fmt::format("{}({})", archive.name(), archive.member_path()), std::move(meter), unpacks),
        archive_(archive) {}

 private:
  size_t produce(std::span<char> buffer) override { return archive_.read(buffer); }

  Archive& archive_;
};

}  // namespace

Archive::Archive(StreamPointer source)
    : source_(std::move(source)),
      format_(is_zip(*source_) ? "zip" : "tar"),
      handle_(archive_read_new(), archive_read_free) {
  if (!handle_) throw std::bad_alloc();
  prepare_seeking();
  if (format_ == "zip") {
    check((can_seek() ? archive_read_support_format_zip_seekable
                      : archive_read_support_format_zip_streamable)(handle_.get()));
  } else {
    check(archive_read_support_format_tar(handle_.get()));
    check(archive_read_set_options(handle_.get(), "tar:read_concatenated_archives"));
  }
  open();
}

Archive::Archive(StreamPointer source, std::string_view codec, int (*enable)(archive*))
    : source_(std::move(source)), format_(codec), handle_(archive_read_new(), archive_read_free) {
  if (!handle_) throw std::bad_alloc();
  if (enable(handle_.get()) != ARCHIVE_OK) {
    fail("{}: this libarchive cannot read {}; decompress the file into a pipe, and give - as the input", name(), codec);
  }
  check(archive_read_support_format_raw(handle_.get()));
  check(archive_read_support_format_empty(handle_.get()));
  open();
  if (archive_filter_count(handle_.get()) < 2) fail_stream(name(), format_, "its header is incomplete");
}

void Archive::prepare_seeking() {
  file_ = source_->seekable_file();
  if (file_ != nullptr) size_ = file_->size();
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
  fail_stream(name(), format_, detail != nullptr ? detail : "it ends too soon");
}

bool Archive::next() {
  const Utf8Locale locale;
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
    fail_stream(name(), format_, "it has no end mark");
  }
  // The checksum of a compressed archive comes after its end mark.
  while (!take_piece().empty()) continue;
  const auto understood = static_cast<uint64_t>(archive_filter_bytes(handle_.get(), -1));
  if (content_end_ > understood) fail_stream(name(), format_, fmt::format("it breaks off at byte {}", understood));
}

void Archive::check_zip_end() {
  if (!can_seek()) {
    const uint64_t unread = position_ - static_cast<uint64_t>(archive_filter_bytes(handle_.get(), 0));
    link_counter_.add(std::string_view(tail_).substr(tail_.size() - std::min<uint64_t>(unread, tail_.size())));
    for (std::string_view piece; !(piece = take_piece()).empty();) link_counter_.add(piece);
    zip_end_ = ZipEnd::find(tail_, position_);
  }
  if (!zip_end_) fail_stream(name(), format_, "it has no end record");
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
  return std::make_unique<MemberStream>(*this, source_->meter(), member_unpacks_);
}

}  // namespace shardvec
