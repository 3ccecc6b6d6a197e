#include "corpus/codecs.hpp"

#include <zstd.h>

#include <algorithm>

#include "core/error.hpp"

namespace shardvec {
namespace {

// Holds either frame of any section the writer closes.
constexpr size_t kMaxFrameBytes = 4 * kWordSectionBytes;

}  // namespace

Compressor::Compressor(int level, int min_match) : context_(ZSTD_createCCtx(), ZSTD_freeCCtx) {
  if (!context_) throw std::bad_alloc();
  ZSTD_CCtx_setParameter(context_.get(), ZSTD_c_compressionLevel, level);
  ZSTD_CCtx_setParameter(context_.get(), ZSTD_c_minMatch, min_match);
}

void Compressor::append_frame(std::string& out, std::string_view plain) {
  const size_t start = out.size() + sizeof(uint32_t);
  const size_t bound = ZSTD_compressBound(plain.size());
  out.resize(start + bound);
  const size_t size = ZSTD_compress2(context_.get(), out.data() + start, bound, plain.data(), plain.size());
  if (ZSTD_isError(size) != 0) fail("cannot compress: {}", ZSTD_getErrorName(size));
  out.resize(start + size);
  const auto stored_size = static_cast<uint32_t>(size);
  std::memcpy(out.data() + start - sizeof stored_size, &stored_size, sizeof stored_size);
}

size_t take_frame(ByteReader& reader, std::span<char> buffer) {
  thread_local const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context(ZSTD_createDCtx(), ZSTD_freeDCtx);
  if (!context) throw std::bad_alloc();
  const std::string_view frame = reader.take(reader.get<uint32_t>());
  const size_t size = ZSTD_decompressDCtx(context.get(), buffer.data(), buffer.size(), frame.data(), frame.size());
  reader.require(ZSTD_isError(size) == 0, "a section does not decompress");
  return size;
}

size_t max_block_bytes() { return kMaxPlanes * (sizeof(uint32_t) + ZSTD_compressBound(kMaxBlockSymbols)); }

// Whether a varint goes on is a coin toss to the branch predictor, so both directions are written without branches.

std::string BlockEncoder::encode(std::span<const Symbol> symbols) {
  std::string block;
  char* const plane = plane_.data();
  Symbol* const rest = rest_.data();
  while (!symbols.empty()) {
    size_t continued = 0;
    for (size_t at = 0; at < symbols.size(); ++at) {
      const Symbol value = symbols[at];
      const Symbol more = value >= 0x80 ? 1 : 0;
      plane[at] = static_cast<char>((value & 0x7f) | (more << 7));
      rest[continued] = value >> 7;
      continued += more;
    }
    compressor_.append_frame(block, {plane, symbols.size()});
    symbols = {rest, continued};
  }
  return block;
}

std::span<const Symbol> BlockDecoder::decode(ByteReader reader) {
  std::array<std::span<char>, kMaxPlanes> planes;
  size_t plane_count = 0;
  for (; reader.remaining() > 0; ++plane_count) {
    reader.require(plane_count < kMaxPlanes, "a block has too many planes");
    const std::span<char> buffer = std::span(planes_).subspan(plane_count * kMaxBlockSymbols, kMaxBlockSymbols);
    planes[plane_count] = buffer.first(take_frame(reader, buffer));
  }
  size_t count = 0;
  while (plane_count > 0) {
    const std::span<const char> plane = planes[--plane_count];
    values_.swap(higher_);
    Symbol* const values = values_.data();
    const Symbol* const higher = higher_.data();
    size_t used = 0;
    for (size_t at = 0; at < plane.size(); ++at) {
      const Symbol byte = static_cast<uint8_t>(plane[at]);
      const Symbol more = byte >> 7;
      values[at] = (byte & 0x7f) | ((higher[used] << 7) & (0 - more));
      used += more;
    }
    reader.require(used == count, "a block's planes disagree");
    count = plane.size();
  }
  return {values_.data(), count};
}

EncodedSection encode_words(const Vocabulary& words) {
  std::string numbers;
  std::string letters;
  std::string_view previous;
  uint64_t previous_count = 0;
  for (uint32_t row = 0; row < words.size(); ++row) {
    const std::string_view word = words.word(row);
    const auto shared = static_cast<size_t>(std::ranges::mismatch(word, previous).in1 - word.begin());
    put_varint(numbers, row == 0 ? words.count(row) : previous_count - words.count(row));
    put_varint(numbers, shared);
    put_varint(numbers, word.size() - shared);
    letters.append(word.substr(shared));
    previous = word;
    previous_count = words.count(row);
  }
  EncodedSection encoded{.bytes = {}, .content_checksum = checksum(letters, checksum(numbers))};
  Compressor compressor(3, 0);
  compressor.append_frame(encoded.bytes, numbers);
  compressor.append_frame(encoded.bytes, letters);
  return encoded;
}

Vocabulary decode_words(ByteReader section) {
  std::string number_bytes(kMaxFrameBytes, '\0');
  std::string letter_bytes(kMaxFrameBytes, '\0');
  number_bytes.resize(take_frame(section, number_bytes));
  letter_bytes.resize(take_frame(section, letter_bytes));
  ByteReader numbers = section.over(number_bytes);
  ByteReader letters = section.over(letter_bytes);

  Vocabulary words;
  std::string word;
  uint64_t count = 0;
  while (numbers.remaining() > 0) {
    const uint64_t step = numbers.get_varint();
    section.require(words.empty() ? step > 0 : step < count, "a word has no count");
    count = words.empty() ? step : count - step;
    const uint64_t shared = numbers.get_varint();
    section.require(shared <= word.size(), "a word shares more than the last one has");
    word.resize(shared);
    word.append(letters.take(numbers.get_varint()));
    section.require(!word.empty() && word.size() <= kMaxWordBytes && words.letter_bytes() < kMaxFrameBytes,
                    "a word has an impossible length");
    words.add(word, count);
  }
  section.require(letters.remaining() == 0 && section.remaining() == 0, "a word section has bytes left over");
  return words;
}

}  // namespace shardvec
