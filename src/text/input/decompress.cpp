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

Stream::Produce gzip_decoder(const StreamPointer& source) {
  const std::shared_ptr<z_stream> state(new z_stream{}, [](z_stream* ended) {
    inflateEnd(ended);
    delete ended;
  });
  if (inflateInit2(state.get(), MAX_WBITS + 16) != Z_OK) throw std::bad_alloc();
  return [source, state, between_members = false](std::span<char> buffer) mutable {
    const auto room = static_cast<uInt>(std::min<size_t>(buffer.size(), 1 << 30));
    state->next_out = reinterpret_cast<Bytef*>(buffer.data());
    state->avail_out = room;
    while (state->avail_out == room) {
      const std::string_view input = source->peek_some();
      if (between_members && input.empty()) break;
      if (between_members && input[0] == '\0') {  // padding, as tape and some uploads add
        source->skip(1);
        continue;
      }
      state->next_in = reinterpret_cast<const Bytef*>(input.data());
      state->avail_in = static_cast<uInt>(input.size());
      const int status = inflate(state.get(), Z_NO_FLUSH);
      source->skip(input.size() - state->avail_in);
      between_members = status == Z_STREAM_END;
      if (between_members) {
        inflateReset(state.get());
      } else if (status != Z_OK) {
        fail_stream(source->name(), "gzip", state->msg != nullptr ? state->msg : "it ends too soon");
      }
    }
    return room - state->avail_out;
  };
}

Stream::Produce zstd_decoder(const StreamPointer& source) {
  const std::shared_ptr<ZSTD_DCtx> context(ZSTD_createDCtx(), ZSTD_freeDCtx);
  if (!context) throw std::bad_alloc();
  ZSTD_DCtx_setParameter(context.get(), ZSTD_d_windowLogMax, ZSTD_dParam_getBounds(ZSTD_d_windowLogMax).upperBound);
  return [source, context, between_frames = false](std::span<char> buffer) mutable {
    ZSTD_outBuffer output = {buffer.data(), buffer.size(), 0};
    while (output.pos == 0) {
      const std::string_view piece = source->peek_some();
      if (between_frames && piece.empty()) break;
      ZSTD_inBuffer input = {piece.data(), piece.size(), 0};
      const size_t status = ZSTD_decompressStream(context.get(), &output, &input);
      if (ZSTD_getErrorCode(status) == ZSTD_error_memory_allocation) {
        fail("{}: there is no memory for its zstd window, of up to 2 GiB; give the job more", source->name());
      }
      if (ZSTD_isError(status) != 0) fail_stream(source->name(), "zstd", ZSTD_getErrorName(status));
      source->skip(input.pos);
      between_frames = status == 0;
      if (!between_frames && piece.empty() && output.pos == 0) fail_stream(source->name(), "zstd", "it ends too soon");
    }
    return output.pos;
  };
}

Stream::Produce filter_decoder(const StreamPointer& source, std::string_view codec, int (*enable)(archive*)) {
  const auto filter = std::make_shared<Archive>(source, codec, enable);
  return [filter, has_data = filter->next()](std::span<char> buffer) mutable {
    const size_t got = has_data ? filter->read(buffer) : 0;
    // Moving past the only member checks that the data ended where the file does.
    if (got == 0 && has_data) has_data = filter->next();
    return got;
  };
}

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

// Empty if the stream is not compressed.
Stream::Produce decoder_for(const StreamPointer& stream) {
  const std::string_view head = stream->peek(10);
  if (head.starts_with("\x1f\x8b")) return gzip_decoder(stream);
  if (is_zstd(head)) return zstd_decoder(stream);
  if (is_bzip2(head)) return filter_decoder(stream, "bzip2", archive_read_support_filter_bzip2);
  if (is_xz(head)) return filter_decoder(stream, "xz", archive_read_support_filter_xz);
  return is_lz4(head) ? filter_decoder(stream, "lz4", archive_read_support_filter_lz4) : nullptr;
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
    Stream::Produce decoder = decoder_for(stream);
    if (!decoder) return stream;
    stream = std::make_shared<Stream>(stream->name(), std::move(decoder), stream->meter(), true);
  }
  fail("{}: it is compressed more than {} times over; decompress it first", stream->name(), kMaxLayers);
}

}  // namespace shardvec
