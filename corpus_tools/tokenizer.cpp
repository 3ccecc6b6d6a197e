#include "corpus_tools/tokenizer.hpp"

#include <emmintrin.h>

#include <bit>
#include <cstring>

#include "corpus/symbols.hpp"
#include "text/strings.hpp"

#ifdef __SSE2__
#endif

namespace shardvec {
namespace {

// The text is classified 64 bytes at a time into bit masks, so that finding a token costs no branch for each letter.
constexpr size_t kBlockBytes = 64;
constexpr size_t kSpellingBytes = 4 * kMaxWordBytes;

// GCC and Clang compile this to whatever vectors the target always has.
using Bytes = int8_t __attribute__((vector_size(16)));

// One bit for each lane of a comparison.
template <class Lanes>
uint64_t bits_of(Lanes lanes) {
#ifdef __SSE2__
  return static_cast<uint32_t>(_mm_movemask_epi8(std::bit_cast<__m128i>(lanes)));
#else
  const auto halves = std::bit_cast<std::array<uint64_t, 2> >(lanes);
  const auto gather = [](uint64_t half) { return (half & 0x8080808080808080) * 0x0002040810204081 >> 56; };
  return gather(halves[0]) | gather(halves[1]) << 8;
#endif
}

struct BlockMasks {
  uint64_t blank = 0;
  uint64_t end = 0;
  // Bytes that keep a piece from being a token as it stands.
  uint64_t special = 0;
};

template <TokenizerKind kKind>
BlockMasks classify_block(const char* block) {
  BlockMasks masks;
  for (size_t at = 0; at < kBlockBytes; at += sizeof(Bytes)) {
    Bytes bytes;
    std::memcpy(&bytes, block + at, sizeof bytes);
    const auto blank = (bytes >= 0) & (bytes <= ' ');
    masks.blank |= bits_of(blank) << at;
    masks.end |= bits_of((bytes == kDocumentMark) | (bytes == kSentenceMark)) << at;
    if constexpr (kKind == TokenizerKind::words) {
      masks.special |= bits_of(~(blank | ((bytes >= 'a') & (bytes <= 'z')))) << at;
    } else {
      masks.special |= bits_of(bytes < 0) << at;
    }
  }
  return masks;
}

// Logs and copied terminal output would otherwise give words such as "32merror".
void blank_colour_codes(std::string& text) {
  for (size_t at = 0; (at = text.find("\x1b[", at)) != kNowhere; ++at) {
    const size_t last = text.find_first_not_of("0123456789;", at + 2);
    if (last != kNowhere && is_letter(text[last])) std::fill_n(text.data() + at, last + 1 - at, ' ');
  }
}

}  // namespace

Tokenizer::Tokenizer(const TokenizerSettings& settings, Sink sink, Report report)
    : settings_(settings),
      sink_(std::move(sink)),
      report_(std::move(report)),
      splitter_(settings),
      batch_(kBatchTokens),
      spellings_(kSpellingBytes + kTokenPadding, '\0') {}

void Tokenizer::flush() {
  spellings_size_ = 0;
  if (batch_size_ > 0) sink_(std::span(batch_).first(std::exchange(batch_size_, 0)));
}

void Tokenizer::add_copy(std::string_view token, size_t offset) {
  if (token.size() > kMaxWordBytes) return report_("long_tokens", 1, offset);
  // Leaves scan() the room that it counts on for the rest of its block.
  if (batch_size_ + 2 * kBlockBytes >= kBatchTokens || spellings_size_ + token.size() > kSpellingBytes) flush();
  char* const copy = spellings_.data() + spellings_size_;
  spellings_size_ += token.copy(copy, token.size());
  batch_[batch_size_++] = {copy, token.size()};
}

void Tokenizer::add_unspaced_piece(std::string_view piece, bool is_ascii, size_t offset) {
  if (piece.empty()) return;
  if (settings_.kind == TokenizerKind::whitespace) return add_copy(piece, offset);
  const SplitPiece& split = is_ascii ? splitter_.split_ascii(piece) : splitter_.split_unicode(piece);
  for (std::string_view rest = split.tokens; !rest.empty();) add_copy(take_until(rest, ' '), offset);
  if (!is_ascii && split.has_word && piece.ends_with(kSoftHyphen)) report_("wrapped_words", 1, offset);
  if (!split.has_word) report_("symbol_runs", 1, offset);
  if (split.dropped_numbers > 0) report_("dropped_numbers", split.dropped_numbers, offset);
  if (split.dropped_urls > 0) report_("dropped_urls", split.dropped_urls, offset);
}

void Tokenizer::add_piece(std::string_view piece, size_t offset) {
  size_t start = 0;
  bool is_ascii = true;
  for (size_t at = 0; at < piece.size();) {
    const size_t here = at;
    if (static_cast<uint8_t>(piece[at]) < 0x80) {
      ++at;
    } else if (is_separator(next_code_point(piece, at))) {
      add_unspaced_piece(piece.substr(start, here - start), std::exchange(is_ascii, true), offset);
      start = at;
    } else {
      is_ascii = false;
    }
  }
  add_unspaced_piece(piece.substr(start), is_ascii, offset);
}

template <TokenizerKind kKind>
void Tokenizer::scan(std::string& text, size_t size) {
  const char* const bytes = text.data();
  std::string_view* const batch = batch_.data();
  size_t start = 0;         // of the piece that is open at the start of the block, if any
  uint64_t in_piece = 0;    // 1 if there is one
  uint64_t in_special = 0;  // 1 if it has had a special byte
  for (size_t block = 0; block <= size; block += kBlockBytes) {
    if (batch_size_ + 2 * kBlockBytes > kBatchTokens) flush();
    const BlockMasks masks = classify_block<kKind>(bytes + block);
    const uint64_t filled = ~masks.blank;
    const uint64_t follows_filled = filled << 1 | in_piece;
    uint64_t starts = filled & ~follows_filled;
    // A piece stops at the blank after it. Adding carries each special byte along its piece to that blank.
    const uint64_t stops = masks.blank & follows_filled;
    const uint64_t partial = filled + masks.special;
    const uint64_t carried = partial + in_special;
    const uint64_t special_stops = carried & masks.blank;
    in_special = partial < filled || carried < partial ? 1 : 0;

    size_t count = batch_size_;
    uint64_t events = stops | masks.end;
    // Only a block's first piece can have begun before it, or be too long.
    uint64_t unusual = special_stops | masks.end;
    if (in_piece != 0 && block - start > kMaxWordBytes - kBlockBytes) unusual |= stops & (0 - stops);
    const auto take_start = [&] {
      const size_t next = block + static_cast<size_t>(std::countr_zero(starts));
      starts &= starts - (in_piece ^ 1);
      return std::exchange(in_piece, 0) != 0 ? start : next;
    };
    for (; events != 0; events &= events - 1) {
      const uint64_t event = events & (0 - events);
      const size_t stop = block + static_cast<size_t>(std::countr_zero(events));
      if ((unusual & event) == 0) [[likely]] {
        const size_t from = take_start();
        batch[count++] = {bytes + from, stop - from};
        continue;
      }
      if ((stops & event) != 0) {
        const size_t from = take_start();
        if ((special_stops & event) != 0 || stop - from > kMaxWordBytes) {
          batch_size_ = count;
          add_piece({bytes + from, stop - from}, from);
          count = batch_size_;
        } else {
          batch[count++] = {bytes + from, stop - from};
        }
      }
      if ((masks.end & event) != 0) batch[count++] = {bytes + stop, 1};
    }
    batch_size_ = count;
    if (starts != 0) start = block + static_cast<size_t>(std::countr_zero(starts));
    in_piece = filled >> 63;
  }
}

void Tokenizer::tokenize(std::string& text) {
  const size_t size = text.size();
  text.append(kBlockBytes + kTokenPadding, ' ');
  if (settings_.kind == TokenizerKind::words) {
    blank_colour_codes(text);
    scan<TokenizerKind::words>(text, size);
  } else {
    scan<TokenizerKind::whitespace>(text, size);
  }
  flush();
  text.resize(size);
}

}  // namespace shardvec
