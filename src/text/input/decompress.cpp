// Only lz4 goes through libarchive, which checks no CRC of gzip, allows no long window of zstd, and has one thread.
#include <archive.h>
#include <isa-l/igzip_lib.h>

#include <algorithm>

#include "core/error.hpp"
#include "text/input/archive.hpp"
#include "text/input/codecs.hpp"

namespace shardvec {
namespace {

constexpr int kMaxLayers = 4;

// Gives what is at hand to one call of ISA-L, and returns its status.
int feed_gzip(Stream& source, inflate_state& state, const std::function<int()>& call) {
  const std::string_view input = source.peek_some();
  state.next_in = reinterpret_cast<uint8_t*>(const_cast<char*>(input.data()));
  state.avail_in = static_cast<uint32_t>(input.size());
  const uint32_t room = state.avail_out;
  const int status = call();
  source.skip(input.size() - state.avail_in);
  if (status < 0) {
    fail_stream_at(source.name(), "gzip",
                   status == ISAL_INCORRECT_CHECKSUM ? "its checksum is wrong" : "it is not sound", source.position());
  }
  if (input.empty() && state.avail_out == room && state.block_state != ISAL_BLOCK_FINISH)
    fail_stream_at(source.name(), "gzip", "it ends too soon", source.position());
  return status;
}

// False at the end. isal_inflate could read the header too, but forgets it where two pieces of input meet.
bool start_gzip_member(Stream& source, inflate_state& state) {
  while (source.peek_some().starts_with('\0')) source.skip(1);  // padding, as tape and some uploads add
  if (source.peek_some().empty()) return false;
  isal_inflate_reset(&state);
  isal_gzip_header header;
  isal_gzip_header_init(&header);
  while (feed_gzip(source, state, [&] { return isal_read_gzip_header(&state, &header); }) == ISAL_END_INPUT) continue;
  state.crc_flag = ISAL_GZIP_NO_HDR_VER;
  return true;
}

Stream::Produce gzip_decoder(const StreamPointer& source) {
  const auto state = std::make_shared<inflate_state>();
  isal_inflate_init(state.get());
  state->block_state = ISAL_BLOCK_FINISH;
  return [source, state](std::span<char> buffer) {
    const auto room = static_cast<uint32_t>(std::min<size_t>(buffer.size(), 1 << 30));
    state->next_out = reinterpret_cast<uint8_t*>(buffer.data());
    state->avail_out = room;
    while (state->avail_out == room) {
      if (state->block_state == ISAL_BLOCK_FINISH && !start_gzip_member(*source, *state)) break;
      feed_gzip(*source, *state, [&] { return isal_inflate(state.get()); });
    }
    return room - state->avail_out;
  };
}

Stream::Produce lz4_decoder(const StreamPointer& source) {
  const auto filter = std::make_shared<Archive>(source, "lz4", archive_read_support_filter_lz4);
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

// Empty if the stream is not compressed.
Stream::Produce decoder_for(const StreamPointer& stream, DecoderPool* pool) {
  const std::string_view head = stream->peek(10);
  if (head.starts_with("\x1f\x8b")) return gzip_decoder(stream);
  if (is_zstd(head)) return zstd_decoder(stream, pool);
  if (is_bzip2(head)) return bzip2_decoder(stream, pool);
  if (is_xz(head)) return xz_decoder(stream, pool);
  return is_lz4(head) ? lz4_decoder(stream) : nullptr;
}

}  // namespace

uint64_t decoder_memory(Stream& stream) {
  const std::string_view head = stream.peek(48).substr(0, 48);
  if (is_zstd(head)) return zstd_window(head);
  if (is_xz(head)) return xz_memory(stream);
  if (is_lz4(head)) return 8 << 20;
  return is_bzip2(head) ? kBzip2Memory : 0;
}

StreamPointer decompress(StreamPointer stream, DecoderPool* pool) {
  for (int layer = 0; layer <= kMaxLayers; ++layer) {
    Stream::Produce decoder = decoder_for(stream, pool);
    if (!decoder) return stream;
    stream = std::make_shared<Stream>(stream->name(), std::move(decoder), stream->meter(), true);
  }
  fail("{}: it is compressed more than {} times over; decompress it first", stream->name(), kMaxLayers);
}

}  // namespace shardvec
