// gzip and zstd go to their own libraries: libarchive neither checks gzip's CRC nor allows zstd's long windows.
#include <archive.h>
#include <zstd.h>
#include <zstd_errors.h>
#define ZLIB_CONST
#include <zlib.h>

#include <algorithm>

#include "core/error.hpp"
#include "text/input/archive.hpp"

namespace shardvec {
namespace {

constexpr int kMaxLayers = 4;

class GzipStream : public Stream {
 public:
  explicit GzipStream(StreamPointer source)
      : Stream(source->name(), source->meter(), true), source_(std::move(source)) {
    if (inflateInit2(&state_, MAX_WBITS + 16) != Z_OK) throw std::bad_alloc();
  }
  GzipStream(const GzipStream&) = delete;
  GzipStream& operator=(const GzipStream&) = delete;
  ~GzipStream() override { inflateEnd(&state_); }

 private:
  size_t produce(std::span<char> buffer) override {
    const auto room = static_cast<uInt>(std::min<size_t>(buffer.size(), 1 << 30));
    state_.next_out = reinterpret_cast<Bytef*>(buffer.data());
    state_.avail_out = room;
    while (state_.avail_out == room) {
      const std::string_view input = source_->peek_some();
      if (between_members_ && input.empty()) break;
      if (between_members_ && input[0] == '\0') {  // padding, as tape and some uploads add
        source_->skip(1);
        continue;
      }
      state_.next_in = reinterpret_cast<const Bytef*>(input.data());
      state_.avail_in = static_cast<uInt>(input.size());
      const int status = inflate(&state_, Z_NO_FLUSH);
      source_->skip(input.size() - state_.avail_in);
      between_members_ = status == Z_STREAM_END;
      if (between_members_) {
        inflateReset(&state_);
      } else if (status != Z_OK) {
        fail_stream(name(), "gzip", state_.msg != nullptr ? state_.msg : "it ends too soon");
      }
    }
    return room - state_.avail_out;
  }

  StreamPointer source_;
  z_stream state_{};
  bool between_members_ = false;
};

class ZstdStream : public Stream {
 public:
  explicit ZstdStream(StreamPointer source)
      : Stream(source->name(), source->meter(), true), source_(std::move(source)) {
    if (!context_) throw std::bad_alloc();
    ZSTD_DCtx_setParameter(context_.get(), ZSTD_d_windowLogMax, ZSTD_dParam_getBounds(ZSTD_d_windowLogMax).upperBound);
  }

 private:
  size_t produce(std::span<char> buffer) override {
    ZSTD_outBuffer output = {buffer.data(), buffer.size(), 0};
    while (output.pos == 0) {
      const std::string_view piece = source_->peek_some();
      if (between_frames_ && piece.empty()) break;
      ZSTD_inBuffer input = {piece.data(), piece.size(), 0};
      const size_t status = ZSTD_decompressStream(context_.get(), &output, &input);
      if (ZSTD_getErrorCode(status) == ZSTD_error_memory_allocation) {
        fail("{}: there is no memory for its zstd window, of up to 2 GiB; give the job more", name());
      }
      if (ZSTD_isError(status) != 0) fail_stream(name(), "zstd", ZSTD_getErrorName(status));
      source_->skip(input.pos);
      between_frames_ = status == 0;
      if (!between_frames_ && piece.empty() && output.pos == 0) fail_stream(name(), "zstd", "it ends too soon");
    }
    return output.pos;
  }

  StreamPointer source_;
  std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context_{ZSTD_createDCtx(), ZSTD_freeDCtx};
  bool between_frames_ = false;
};

class FilterStream : public Stream {
 public:
  FilterStream(StreamPointer source, std::string_view codec, int (*enable)(archive*))
      : Stream(source->name(), source->meter(), true),
        archive_(std::move(source), codec, enable),
        has_data_(archive_.next()) {}

 private:
  size_t produce(std::span<char> buffer) override {
    const size_t got = has_data_ ? archive_.read(buffer) : 0;
    // Moving past the only member checks that the data ended where the file does.
    if (got == 0 && has_data_) has_data_ = archive_.next();
    return got;
  }

  Archive archive_;
  bool has_data_;
};

bool is_zstd(std::string_view head) {
  const bool skippable_frame = head.size() >= 4 && (head[0] & 0xf0) == 0x50 && head.substr(1, 3) == "\x2a\x4d\x18";
  return skippable_frame || head.starts_with("\x28\xb5\x2f\xfd");
}

bool is_bzip2(std::string_view head) {
  return head.size() >= 10 && head.starts_with("BZh") &&
         (head.substr(4, 6) == "1AY&SY" || head.substr(4, 6) == "\x17\x72\x45\x38\x50\x90");
}

bool is_xz(std::string_view head) { return head.starts_with("\3757zXZ"); }
bool is_lz4(std::string_view head) { return head.starts_with("\x04\x22\x4d\x18"); }

uint64_t zstd_window(std::string_view head) {
  constexpr uint64_t kLargest = uint64_t{1} << 31;
  constexpr char kSingleSegment = 0x20;
  if (head.size() < 6 || head[0] != '\x28') return 8 << 20;  // as pzstd makes, behind a skippable frame
  if ((head[4] & kSingleSegment) != 0) {
    return std::min<uint64_t>(ZSTD_getFrameContentSize(head.data(), head.size()), kLargest);
  }
  const auto code = static_cast<uint8_t>(head[5]);
  return std::min(uint64_t{8U + code % 8U} << (7 + code / 8), kLargest);
}

uint64_t xz_dictionary(std::string_view head) {
  constexpr size_t kFirstBlockAt = 12;
  const size_t filter = head.find("\x21\x01", kFirstBlockAt);  // LZMA2, with its one byte of properties
  if (filter == head.npos || filter + 2 == head.size()) return kLzmaMemory;
  const unsigned code = static_cast<uint8_t>(head[filter + 2]) % 64U;
  return uint64_t{2 + code % 2} << (11 + code / 2);
}

}  // namespace

uint64_t decoder_memory(Stream& stream) {
  const std::string_view head = stream.peek(48).substr(0, 48);
  if (is_zstd(head)) return zstd_window(head);
  if (is_xz(head)) return xz_dictionary(head);
  if (is_lz4(head)) return 8 << 20;
  return is_bzip2(head) ? 4 << 20 : 0;
}

StreamPointer decompress(StreamPointer stream) {
  for (int layer = 0; layer <= kMaxLayers; ++layer) {
    const std::string_view head = stream->peek(10);
    if (head.starts_with("\x1f\x8b")) {
      stream = std::make_unique<GzipStream>(std::move(stream));
    } else if (is_zstd(head)) {
      stream = std::make_unique<ZstdStream>(std::move(stream));
    } else if (is_bzip2(head)) {
      stream = std::make_unique<FilterStream>(std::move(stream), "bzip2", archive_read_support_filter_bzip2);
    } else if (is_xz(head)) {
      stream = std::make_unique<FilterStream>(std::move(stream), "xz", archive_read_support_filter_xz);
    } else if (is_lz4(head)) {
      stream = std::make_unique<FilterStream>(std::move(stream), "lz4", archive_read_support_filter_lz4);
    } else {
      return stream;
    }
  }
  fail("{}: it is compressed more than {} times over; decompress it first", stream->name(), kMaxLayers);
}

}  // namespace shardvec
