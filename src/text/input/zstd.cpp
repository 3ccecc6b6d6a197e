// Frames decode alone. Those of a moderate size, as pzstd and seekable writers make, are shared out among threads.
#include <zstd.h>
#include <zstd_errors.h>

#include "core/error.hpp"
#include "text/input/codecs.hpp"

namespace shardvec {
namespace {

constexpr size_t kFramesStep = 1 << 20;  // small frames go together, up to this
constexpr size_t kLongestFrame = 16 << 20;
constexpr size_t kFrameText = 32 << 20;
// Its bytes, as peeked at and as copied; its text; and its window.
constexpr uint64_t kFrameMemory = 2 * kLongestFrame + 2 * kFrameText;

class ZstdDecoder {
 public:
  // The source starts at `offset` of the stream that messages speak of.
  ZstdDecoder(StreamPointer source, DecoderPool* pool, uint64_t offset)
      : source_(std::move(source)), offset_(offset), ahead_(pool, kFrameMemory, kFrameText, [this] { return cut(); }) {
    if (!context_) throw std::bad_alloc();
    ZSTD_DCtx_setParameter(context_.get(), ZSTD_d_windowLogMax, ZSTD_dParam_getBounds(ZSTD_d_windowLogMax).upperBound);
  }

  size_t produce(std::span<char> buffer) {
    ZSTD_outBuffer output = {buffer.data(), buffer.size(), 0};
    while (output.pos == 0) {
      if (!is_in_frame_) {
        if (const size_t got = read_pieces(buffer); got > 0) return got;
        if (source_->peek_some().empty()) break;
        frame_start_ = source_->position();
      }
      decode(output);
    }
    return output.pos;
  }

 private:
  void decode(ZSTD_outBuffer& output) {
    const std::string_view bytes = source_->peek_some();
    ZSTD_inBuffer input = {bytes.data(), bytes.size(), 0};
    const size_t status = ZSTD_decompressStream(context_.get(), &output, &input);
    if (ZSTD_getErrorCode(status) == ZSTD_error_memory_allocation) {
      fail("{}: there is no memory for its zstd window, of up to 2 GiB; give the job more", source_->name());
    }
    source_->skip(input.pos);
    const uint64_t place = offset_ + source_->position();
    if (ZSTD_isError(status) != 0) fail_stream_at(source_->name(), "zstd", ZSTD_getErrorName(status), place);
    is_in_frame_ = status != 0;
    if (is_in_frame_ && bytes.empty() && output.pos == 0)
      fail_stream_at(source_->name(), "zstd", "it ends too soon", place);
    has_short_frames_ = source_->position() - frame_start_ <= kLongestFrame;
  }

  size_t read_pieces(std::span<char> buffer) {
    do {
      ahead_.wait();
      if (const size_t got = ahead_.piece().text ? ahead_.piece().text->read(buffer) : 0; got > 0) return got;
    } while (ahead_.next());
    return 0;
  }

  // Nothing if the next frame is too large, or not sound: that one is decoded as it comes.
  std::optional<StreamPiece> cut() {
    size_t size = 0;
    for (size_t wanted = kFramesStep; has_short_frames_ && size < kFramesStep && wanted <= kLongestFrame;) {
      const std::string_view rest = source_->peek(wanted).substr(size);
      const size_t frame = ZSTD_findFrameCompressedSize(rest.data(), rest.size());
      if (zstd_window(rest) > kFrameText) break;
      ZSTD_isError(frame) != 0 ? wanted += kFramesStep : size += frame;
    }
    if (size == 0) return std::nullopt;
    const auto bytes = std::make_shared<const std::string>(source_->peek(size).substr(0, size));
    const uint64_t start = source_->position();
    source_->skip(size);
    const auto frames = std::make_shared<ZstdDecoder>(memory_stream(source_->name(), *bytes), nullptr, start);
    const auto text = std::make_shared<Stream>(source_->name(), std::bind_front(&ZstdDecoder::produce, frames));
    return StreamPiece{bytes, 8 * start, 8 * (start + size), text};
  }

  StreamPointer source_;
  uint64_t offset_;
  std::unique_ptr<ZSTD_DCtx, size_t (*)(ZSTD_DCtx*)> context_{ZSTD_createDCtx(), ZSTD_freeDCtx};
  ReadAhead ahead_;
  bool is_in_frame_ = false;
  uint64_t frame_start_ = 0;
  // Most files are one frame, in which it would be a waste to look for an end.
  bool has_short_frames_ = false;
};

}  // namespace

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

Stream::Produce zstd_decoder(const StreamPointer& source, DecoderPool* pool) {
  return std::bind_front(&ZstdDecoder::produce, std::make_shared<ZstdDecoder>(source, pool, 0));
}

}  // namespace shardvec
