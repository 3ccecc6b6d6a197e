#include "corpus_tools/input/encoding.hpp"

#include <unicode/ucnv.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "core/error.hpp"

namespace shardvec {
namespace {

using Converter = std::unique_ptr<UConverter, void (*)(UConverter*)>;

Converter open_converter(const std::string& encoding) {
  UErrorCode status = U_ZERO_ERROR;
  Converter converter(ucnv_open(encoding.c_str(), &status), ucnv_close);
  ucnv_setToUCallBack(converter.get(), UCNV_TO_U_CALLBACK_STOP, nullptr, nullptr, nullptr, &status);
  if (U_FAILURE(status)) {
    fail<UsageError>("--encoding is '{}', but must be a name such as utf-8, utf-16le, windows-1252 or gbk", encoding);
  }
  return converter;
}

class DecodedStream : public Stream {
 public:
  DecodedStream(StreamPointer source, std::string encoding)
      : Stream(source->name()), source_(std::move(source)), encoding_(std::move(encoding)) {}

 private:
  size_t produce(std::span<char> buffer) override {
    char* out = buffer.data();
    while (out == buffer.data() && !finished_) {
      const std::string_view piece = source_->peek_some();
      const char* in = piece.data();
      UErrorCode status = U_ZERO_ERROR;
      ucnv_convertEx(to_.get(), from_.get(), &out, buffer.data() + buffer.size(), &in, piece.data() + piece.size(),
                     pivot_.data(), &pivot_read_, &pivot_write_, pivot_.data() + pivot_.size(), 0,
                     static_cast<UBool>(piece.empty()), &status);
      source_->skip(static_cast<size_t>(in - piece.data()));
      offset_ += static_cast<size_t>(in - piece.data());
      if (status == U_BUFFER_OVERFLOW_ERROR) break;
      if (U_FAILURE(status)) {
        fail("{}: near byte {} the text is cut short or is not {}; name its encoding with --encoding", name(), offset_,
             encoding_);
      }
      finished_ = piece.empty();
    }
    return static_cast<size_t>(out - buffer.data());
  }

  StreamPointer source_;
  std::string encoding_;
  Converter from_ = open_converter(encoding_);
  Converter to_ = open_converter("UTF-8");
  std::array<UChar, 1024> pivot_{};
  UChar* pivot_read_ = pivot_.data();
  UChar* pivot_write_ = pivot_.data();
  uint64_t offset_ = 0;
  bool finished_ = false;
};

class LineEndStream : public Stream {
 public:
  explicit LineEndStream(StreamPointer source) : Stream(source->name()), source_(std::move(source)) {}

 private:
  size_t produce(std::span<char> buffer) override {
    const std::string_view text(buffer.data(), source_->read(buffer));
    size_t kept = std::min(text.find('\r'), text.size());
    for (size_t at = kept; at < text.size();) {  // text[at] is a CR
      const size_t next = std::min(text.find('\r', at + 1), text.size());
      const bool last = at + 1 == text.size();
      const bool before_newline = last ? source_->peek(1).starts_with('\n') : text[at + 1] == '\n';
      if (last && before_newline) source_->skip(1);
      if (last || !before_newline) buffer[kept++] = '\n';
      std::memmove(buffer.data() + kept, text.data() + at + 1, next - at - 1);
      kept += next - at - 1;
      at = next;
    }
    return kept;
  }

  StreamPointer source_;
};

// Without a mark, UTF-16 shows in its spaces and line ends, whose zero bytes all fall on one side.
std::string unmarked_utf16(std::string_view head) {
  std::array<size_t, 2> zeros = {};
  for (size_t at = 0; at + 1 < head.size(); at += 2) {
    if (head[at] != '\0' && head[at + 1] != '\0') continue;
    const auto other = static_cast<uint8_t>(head[at] | head[at + 1]);
    if (other < ' ' && other != '\t' && other != '\n' && other != '\r' && head[at + 1] == head[at]) return "";
    ++zeros[head[at] == '\0' ? 0 : 1];
  }
  if (std::max(zeros[0], zeros[1]) * 20 <= head.size() || std::min(zeros[0], zeros[1]) * 50 > head.size()) return "";
  return zeros[0] > zeros[1] ? "UTF-16BE" : "UTF-16LE";
}

size_t skip_ascii(std::string_view text, size_t at) {
  for (std::array<uint64_t, 4> words{}; at + sizeof words <= text.size(); at += sizeof words) {
    std::memcpy(words.data(), text.data() + at, sizeof words);
    if (((words[0] | words[1] | words[2] | words[3]) & 0x8080808080808080) != 0) break;
  }
  while (at < text.size() && static_cast<uint8_t>(text[at]) < 0x80) ++at;
  return at;
}

}  // namespace

void check_encoding(const std::string& encoding) {
  if (!encoding.empty()) open_converter(encoding);
}

StreamPointer decode(StreamPointer stream, const std::string& encoding) {
  constexpr size_t kSampleBytes = 1024;
  const std::string_view head = stream->peek(kSampleBytes).substr(0, kSampleBytes);
  UErrorCode status = U_ZERO_ERROR;
  int32_t mark_bytes = 0;
  const char* marked =
      ucnv_detectUnicodeSignature(head.data(), static_cast<int32_t>(head.size()), &mark_bytes, &status);
  std::string chosen = encoding.empty() ? unmarked_utf16(head) : encoding;
  // Without a mark, ICU would take these names for big-endian, which few writers are.
  if (ucnv_compareNames(chosen.c_str(), "UTF-16") == 0)
    chosen = unmarked_utf16(head) == "UTF-16BE" ? "UTF-16BE" : "UTF-16LE";
  if (ucnv_compareNames(chosen.c_str(), "UTF-32") == 0)
    chosen = head.starts_with(std::string(2, '\0')) ? "UTF-32BE" : "UTF-32LE";
  // The marks of UTF-7 and rarer encodings are also ordinary text.
  if (marked != nullptr && std::string_view(marked).starts_with("UTF-") && std::string_view(marked) != "UTF-7") {
    chosen = marked;
    stream->skip(static_cast<size_t>(mark_bytes));
  }
  if (chosen.empty() || ucnv_compareNames(chosen.c_str(), "UTF-8") == 0) return stream;
  return std::make_unique<DecodedStream>(std::move(stream), chosen);
}

StreamPointer unify_line_ends(StreamPointer stream) { return std::make_unique<LineEndStream>(std::move(stream)); }

char32_t from_windows_1252(uint8_t byte) {
  static const std::array<UChar, 256> table = [] {
    std::array<char, 256> bytes{};
    for (size_t value = 0; value < bytes.size(); ++value) bytes[value] = static_cast<char>(value);
    std::array<UChar, 256> letters{};
    UErrorCode status = U_ZERO_ERROR;
    ucnv_toUChars(open_converter("windows-1252").get(), letters.data(), 256, bytes.data(), 256, &status);
    return letters;
  }();
  return table[byte];
}

Repairs repair_utf8(std::string& text) {
  Repairs repairs;
  std::string repaired;
  size_t copied = 0;
  const auto* bytes = reinterpret_cast<const uint8_t*>(text.data());
  for (size_t at = skip_ascii(text, 0); at < text.size();) {
    const size_t start = at;
    UChar32 code_point = 0;
    U8_NEXT(bytes, at, text.size(), code_point);
    if (code_point < 0) {
      if (repairs.count++ == 0) repairs.first_offset = start;
      repaired.append(text, copied, start - copied);
      append_utf8(repaired, from_windows_1252(bytes[start]));
      copied = at = start + 1;
    }
    if (bytes[at] < 0x80) at = skip_ascii(text, at);
  }
  if (repairs.count > 0) text = repaired.append(text, copied);
  return repairs;
}

void append_utf8(std::string& text, char32_t code_point) {
  std::array<uint8_t, U8_MAX_LENGTH> bytes{};
  size_t size = 0;
  U8_APPEND_UNSAFE(bytes, size, code_point);
  text.append(reinterpret_cast<const char*>(bytes.data()), size);
}

}  // namespace shardvec
