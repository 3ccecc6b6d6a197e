#include "corpus_tools/input/archive.hpp"

#include <archive.h>
#include <archive_entry.h>

#include <array>
#include <clocale>

#include "core/bytes.hpp"
#include "core/error.hpp"
#include "corpus_tools/strings.hpp"

namespace shardvec {
namespace {

bool is_zip(Stream& stream) {
  const std::string_view head = stream.peek(4);
  return head.starts_with("PK\3\4") || head.starts_with("PK\5\6");
}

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
  explicit MemberStream(Archive& archive)
      : Stream(fmt::format("{}({})", archive.name(), archive.member_path())), archive_(archive) {}

 private:
  size_t produce(std::span<char> buffer) override { return archive_.read(buffer); }

  Archive& archive_;
};

}  // namespace

bool is_archive(Stream& stream) { return is_zip(stream) ? !is_office_document(stream) : is_tar(stream); }

Archive::Archive(StreamPointer source)
    : source_(std::move(source)),
      format_(is_zip(*source_) ? "zip" : "tar"),
      handle_(archive_read_new(), archive_read_free) {
  if (!handle_) throw std::bad_alloc();
  check(
      (format_ == "zip" ? archive_read_support_format_zip_streamable : archive_read_support_format_tar)(handle_.get()));
  if (format_ == "tar") check(archive_read_set_options(handle_.get(), "tar:read_concatenated_archives"));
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
  check(archive_read_open(handle_.get(), this, nullptr, supply, nullptr));
  is_open_ = true;
}

std::string_view Archive::take_piece() {
  constexpr size_t kLongestZipEnd = size_t{80} << 10;
  const std::string_view piece = source_->peek_some();
  source_->skip(piece.size());
  if (const size_t last = piece.find_last_not_of('\0'); last != kNowhere) content_end_ = bytes_taken_ + last + 1;
  bytes_taken_ += piece.size();
  if (format_ == "zip") {
    tail_.erase(0, tail_.size() - std::min(tail_.size(), kLongestZipEnd));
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
  fail_stream(name(), format_, detail != nullptr ? detail : "it ends too soon");
}

bool Archive::next() {
  const Utf8Locale locale;
  while (true) {
    archive_entry* entry = nullptr;
    const int status = archive_read_next_header(handle_.get(), &entry);
    // A warning here is about the spelling of a name.
    check(status == ARCHIVE_WARN ? ARCHIVE_OK : status);
    if (status == ARCHIVE_EOF) break;
    ++members_;
    member_is_link_ = archive_entry_filetype(entry) == AE_IFLNK || archive_entry_hardlink(entry) != nullptr;
    if (archive_entry_filetype(entry) != AE_IFREG && !member_is_link_) continue;
    const char* path = archive_entry_pathname(entry);
    member_path_ = path != nullptr ? path : "unnamed";
    return true;
  }
  check_end();
  return false;
}

// libarchive takes whatever it does not recognise for the end, or skips it.
void Archive::check_end() {
  if (format_ == "tar" && archive_filter_bytes(handle_.get(), 0) == archive_read_header_position(handle_.get())) {
    fail_stream(name(), format_, "it has no end mark");
  }
  // The checksum of a compressed archive comes after its end mark.
  while (!take_piece().empty()) continue;
  if (format_ == "zip") return check_zip_end();
  const auto understood = static_cast<uint64_t>(archive_filter_bytes(handle_.get(), -1));
  if (content_end_ > understood) fail_stream(name(), format_, fmt::format("it breaks off at byte {}", understood));
}

void Archive::check_zip_end() const {
  constexpr size_t kMembersAt = 10;
  constexpr size_t kRecordBytes = 22;
  // Room for the zip64 records, which lie between the directory and this one.
  constexpr uint32_t kLongestGap = 98;
  const size_t record = tail_.rfind("PK\5\6", tail_.size() - kRecordBytes);
  if (tail_.size() < kRecordBytes || record == kNowhere) fail_stream(name(), format_, "it has no end record");
  ByteReader fields(std::string_view(tail_).substr(record + kMembersAt), name());
  const auto members = fields.get<uint16_t>();
  const auto directory_bytes = fields.get<uint32_t>();
  const auto directory_start = fields.get<uint32_t>();
  // A field that is too narrow is all ones, or in some writers wraps round.
  const auto gap = static_cast<uint32_t>(bytes_taken_ - tail_.size() + record - directory_start - directory_bytes);
  if (directory_start != UINT32_MAX && directory_bytes != UINT32_MAX && gap > kLongestGap) {
    fail("{}: it is several zip archives joined, or damaged; give each as an input of its own", name());
  }
  if (members != UINT16_MAX && members != static_cast<uint16_t>(members_)) {
    fail_stream(name(), format_, fmt::format("it lists {} members, and {} were found", members, members_));
  }
}

size_t Archive::read(std::span<char> buffer) {
  const la_ssize_t got = archive_read_data(handle_.get(), buffer.data(), buffer.size());
  check(got);
  return static_cast<size_t>(got);
}

StreamPointer Archive::open_member() { return std::make_unique<MemberStream>(*this); }

}  // namespace shardvec
