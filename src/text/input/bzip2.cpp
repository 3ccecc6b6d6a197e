// A bzip2 stream is a header, blocks, and an end with the blocks' combined checksum. A block and an end each start with
// a 48-bit mark, on any bit, and nothing gives their lengths. So the stream is cut at every mark, and libbz2 gets each
// block as a stream of its own. A mark can also occur by chance inside a block, which then proves to be unfinished.
#include <bzlib.h>

#include <bit>
#include <bitset>

#include "core/error.hpp"
#include "text/input/codecs.hpp"

namespace shardvec {
namespace {

constexpr uint64_t kBlockMark = 0x314159265359;
constexpr uint64_t kEndMark = 0x177245385090;
constexpr unsigned kMarkBits = 48;
constexpr unsigned kChecksumBits = 32;
// A block has at most 900,000 symbols of 20 bits, and its tables.
constexpr size_t kLongestBlock = 2'400'000;
// Unless the text has long runs, this is all of a block, so its checksum is tested before any of it is used.
constexpr size_t kBlockText = 2 << 20;

// Up to 56 bits, highest first. Those past the end are zeros.
uint64_t bits_at(std::string_view bytes, uint64_t bit, unsigned count) {
  uint64_t word = 0;
  bytes.copy(reinterpret_cast<char*>(&word), sizeof word, std::min<uint64_t>(bit / 8, bytes.size()));
  return __builtin_bswap64(word) << (bit % 8) >> (64 - count);
}

uint64_t bits_of_piece(const StreamPiece& piece, uint64_t bit, unsigned count) {
  const bool fits = piece.begin_bit + bit + count <= piece.end_bit;
  return fits ? bits_at(*piece.bytes, piece.begin_bit % 8 + bit, count) : 0;
}

// One thread does this for all, so it looks only at every other pair of bytes: a mark always covers one of those.
std::optional<uint64_t> find_mark(std::string_view bytes, uint64_t from_bit) {
  static const auto is_in_mark = [] {
    std::bitset<1 << 16> pairs;
    for (const uint64_t mark : {kBlockMark, kEndMark}) {
      for (unsigned shift = 1; shift <= 32; ++shift) pairs.set(mark >> shift & 0xffff);
    }
    return pairs;
  }();
  for (size_t at = (from_bit + 7) / 8; at + 2 <= bytes.size(); at += 4) {
    if (!is_in_mark[static_cast<uint8_t>(bytes[at]) << 8 | static_cast<uint8_t>(bytes[at + 1])]) continue;
    for (uint64_t bit = std::max(from_bit + 31, 8 * at) - 31; bit <= 8 * at; ++bit) {
      const uint64_t found = bits_at(bytes, bit, kMarkBits);
      if ((found == kBlockMark || found == kEndMark) && bit + kMarkBits <= 8 * bytes.size()) return bit;
    }
  }
  return std::nullopt;
}

// Gives no text if the block is unfinished.
class Bzip2Block {
 public:
  Bzip2Block(std::string name, StreamPiece piece) : name_(std::move(name)), piece_(std::move(piece)) {}
  Bzip2Block(const Bzip2Block&) = delete;
  ~Bzip2Block() { BZ2_bzDecompressEnd(&state_); }

  size_t produce(std::span<char> buffer) {
    if (aligned_.empty()) start();
    const auto room = static_cast<unsigned>(std::min<size_t>(buffer.size(), 1 << 30));
    state_.next_out = buffer.data();
    state_.avail_out = room;
    const int status = BZ2_bzDecompress(&state_);
    if (status == BZ_MEM_ERROR) throw std::bad_alloc();
    if (status != BZ_OK) fail_stream_at(name_, "bzip2", "a block is not sound", piece_.begin_bit / 8);
    if (state_.avail_out == room) BZ2_bzDecompressEnd(&state_);  // its tables are most of a piece's memory
    return room - state_.avail_out;
  }

 private:
  void start() {
    constexpr std::string_view kHeader = "BZh9";  // the largest blocks
    const size_t size = (piece_.end_bit - piece_.begin_bit + 7) / 8;
    aligned_.assign(kHeader).resize(kHeader.size() + size);
    const auto* from = reinterpret_cast<const uint8_t*>(piece_.bytes->c_str());
    char* const to = aligned_.data() + kHeader.size();
    const unsigned shift = piece_.begin_bit % 8;
    for (size_t at = 0; at < size; ++at) to[at] = static_cast<char>(from[at] << shift | from[at + 1] >> (8 - shift));
    if (BZ2_bzDecompressInit(&state_, 0, 0) != BZ_OK) throw std::bad_alloc();
    state_.next_in = aligned_.data();
    state_.avail_in = static_cast<unsigned>(aligned_.size());
  }

  std::string name_;
  StreamPiece piece_;
  std::string aligned_;
  bz_stream state_ = {};
};

class Bzip2Decoder {
 public:
  Bzip2Decoder(StreamPointer source, DecoderPool* pool)
      : source_(std::move(source)),
        next_bit_(8 * source_->position()),
        ahead_(pool, kBzip2Memory, kBlockText, [this] { return cut(); }) {}

  size_t produce(std::span<char> buffer) {
    while (true) {
      if (const size_t got = text_ ? text_->read(buffer) : 0; got > 0) return got;
      text_.reset();
      std::optional<StreamPiece> piece = next_piece();
      if (!piece && is_in_stream_) damaged("it ends too soon", next_bit_);
      if (!piece) return 0;
      piece->text ? open_block(std::move(*piece)) : pass_between_blocks(*piece);
    }
  }

 private:
  [[noreturn]] void damaged(std::string_view detail, uint64_t bit) const {
    fail_stream_at(source_->name(), "bzip2", detail, bit / 8);
  }

  StreamPiece piece_of(std::string bytes, uint64_t begin_bit, uint64_t end_bit) const {
    StreamPiece piece = {std::make_shared<std::string>(std::move(bytes)), begin_bit, end_bit};
    if (bits_of_piece(piece, 0, kMarkBits) != kBlockMark) return piece;
    const auto block = std::make_shared<Bzip2Block>(source_->name(), piece);
    piece.text = std::make_shared<Stream>(source_->name(), std::bind_front(&Bzip2Block::produce, block));
    return piece;
  }

  // Up to the next mark, if one is near enough.
  std::optional<StreamPiece> cut() {
    std::string_view bytes = source_->peek(1);
    if (bytes.empty()) return std::nullopt;
    std::optional<uint64_t> mark;
    for (uint64_t from = next_bit_ % 8 + 1; !(mark = find_mark(bytes, from)) && bytes.size() < kLongestBlock;) {
      const size_t searched = bytes.size();
      bytes = source_->peek(searched + 2 * Stream::kPieceBytes);
      if (bytes.size() == searched) break;
      from = std::max(from + kMarkBits, 8 * searched) - kMarkBits;
    }
    const uint64_t end = mark.value_or(8 * bytes.size());
    const uint64_t begin_bit = std::exchange(next_bit_, next_bit_ / 8 * 8 + end);
    source_->skip(end / 8);
    return piece_of(std::string(bytes.substr(0, (end + 7) / 8)), begin_bit, next_bit_);
  }

  std::optional<StreamPiece> next_piece() { return ahead_.next() ? ahead_.piece() : cut(); }

  void open_block(StreamPiece block) {
    if (!is_in_stream_) damaged("a stream has no header", block.begin_bit);
    ahead_.wait();
    decode_ahead(block, kBlockText);
    // Each try decodes the block afresh, and chance does not put this many marks in one.
    constexpr int kMostFalseMarks = 16;
    for (int tries = 0; block.text->peek(1).empty(); ++tries) {
      const std::optional<StreamPiece> rest = next_piece();
      if (!rest) damaged("it ends too soon", block.end_bit);
      if (tries == kMostFalseMarks || block.bytes->size() > kLongestBlock)
        damaged("a block has no end", block.begin_bit);
      const std::string start = block.bytes->substr(0, block.end_bit / 8 - block.begin_bit / 8);
      block = piece_of(start + *rest->bytes, block.begin_bit, rest->end_bit);
      decode_ahead(block, kBlockText);
    }
    checksum_ = std::rotl(checksum_, 1) ^ static_cast<uint32_t>(bits_of_piece(block, kMarkBits, kChecksumBits));
    text_ = block.text;
  }

  // The end of a stream if one is open; then any padding of zeros, and the next one's header.
  void pass_between_blocks(const StreamPiece& piece) {
    std::string_view rest = *piece.bytes;
    if (std::exchange(is_in_stream_, false)) {
      const uint64_t end_bytes = (piece.begin_bit % 8 + kMarkBits + kChecksumBits + 7) / 8;
      if (bits_of_piece(piece, 0, kMarkBits) != kEndMark || rest.size() < end_bytes ||
          bits_of_piece(piece, kMarkBits, kChecksumBits) != std::exchange(checksum_, 0)) {
        damaged("a stream's checksum is missing or wrong", piece.begin_bit);
      }
      rest.remove_prefix(end_bytes);
    }
    rest.remove_prefix(std::min(rest.find_first_not_of('\0'), rest.size()));
    is_in_stream_ = rest.size() == 4 && rest >= "BZh1" && rest <= "BZh9";
    if (!is_in_stream_ && !rest.empty()) damaged("a stream's header is wrong", piece.end_bit - 8 * (rest.size() - 1));
  }

  StreamPointer source_;
  uint64_t next_bit_;  // to be cut; the source is at the byte that holds it
  ReadAhead ahead_;
  StreamPointer text_;
  bool is_in_stream_ = false;
  uint32_t checksum_ = 0;
};

}  // namespace

Stream::Produce bzip2_decoder(const StreamPointer& source, DecoderPool* pool) {
  return std::bind_front(&Bzip2Decoder::produce, std::make_shared<Bzip2Decoder>(source, pool));
}

}  // namespace shardvec
