#include "corpus_tools/input/encoding.hpp"

#include <simdjson.h>
#include <unicode/ucnv.h>
#include <unicode/ucnv_cb.h>
#include <unicode/ucsdet.h>
#include <unicode/unistr.h>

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

// ICU's confidence, from 0 to 100. It judges UTF-16 by the first few letters alone, so it is shown each few in turn.
double confidence_in(std::string_view encoding, std::string_view head) {
  constexpr size_t kStep = 28;
  constexpr size_t kFewestJudged = 4;
  UErrorCode status = U_ZERO_ERROR;
  const icu::LocalUCharsetDetectorPointer detector(ucsdet_open(&status));
  double mean = 0;
  for (size_t at = 0; at + kFewestJudged <= head.size(); at += kStep) {
    const auto size = static_cast<int32_t>(std::min(kStep, head.size() - at));
    int32_t found = 0;
    ucsdet_setText(detector.getAlias(), head.data() + at, size, &status);
    const UCharsetMatch** first = ucsdet_detectAll(detector.getAlias(), &found, &status);
    const std::span matches(first, static_cast<size_t>(found));
    const auto match =
        std::ranges::find_if(matches, [&](auto each) { return ucsdet_getName(each, &status) == encoding; });
    if (match == matches.end()) return 0;
    mean += ucsdet_getConfidence(*match, &status) * size / static_cast<double>(head.size());
  }
  return mean;
}

std::string with_byte_order(const std::string& encoding, std::string_view head) {
  return encoding + (confidence_in(encoding + "BE", head) > confidence_in(encoding + "LE", head) ? "BE" : "LE");
}

std::string unmarked_encoding(std::string_view head) {
  // ICU gives any bytes 10, and more only where some are zero. Its detector is slow, so most files are spared it.
  constexpr double kConfident = 16;
  if (head.find('\0') == head.npos) return "UTF-8";
  const bool is_big = confidence_in("UTF-16BE", head) > kConfident;
  const bool is_little = confidence_in("UTF-16LE", head) > kConfident;
  return is_big == is_little ? "UTF-8" : is_big ? "UTF-16BE" : "UTF-16LE";
}

struct RepairLog {
  const char* start;
  mutable Repairs repairs;
};

void read_as_windows_1252(const void* context, UConverterToUnicodeArgs* arguments, const char* bytes, int32_t size,
                          UConverterCallbackReason reason, UErrorCode* status) {
  if (reason > UCNV_IRREGULAR) return;
  const auto& [start, repairs] = *static_cast<const RepairLog*>(context);
  if (repairs.count == 0) repairs.first_offset = static_cast<size_t>(arguments->source - size - start);
  repairs.count += static_cast<uint64_t>(size);
  *status = U_ZERO_ERROR;
  std::array<UChar, U8_MAX_LENGTH> letters{};
  std::transform(bytes, bytes + size, letters.begin(), from_windows_1252);
  ucnv_cbToUWriteUChars(arguments, letters.data(), size, 0, status);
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
  std::string chosen = encoding;
  // The marks of UTF-7 and rarer encodings are also ordinary text.
  if (marked != nullptr && std::string_view(marked).starts_with("UTF-") && std::string_view(marked) != "UTF-7") {
    chosen = marked;
    stream->skip(static_cast<size_t>(mark_bytes));
  } else if (encoding.empty()) {
    chosen = unmarked_encoding(head);
  }
  // ICU would take these names for big-endian, which few writers are.
  for (const char* unordered : {"UTF-16", "UTF-32"}) {
    if (ucnv_compareNames(chosen.c_str(), unordered) == 0) chosen = with_byte_order(unordered, head);
  }
  if (ucnv_compareNames(chosen.c_str(), "UTF-8") == 0) return stream;
  return std::make_unique<DecodedStream>(std::move(stream), chosen);
}

StreamPointer unify_line_ends(StreamPointer stream) { return std::make_unique<LineEndStream>(std::move(stream)); }

char32_t from_windows_1252(uint8_t byte) {
  thread_local const Converter converter = open_converter("windows-1252");
  const auto* start = reinterpret_cast<const char*>(&byte);
  UErrorCode status = U_ZERO_ERROR;
  return static_cast<char32_t>(ucnv_getNextUChar(converter.get(), &start, start + 1, &status));
}

Repairs repair_utf8(std::string& text) {
  if (simdjson::validate_utf8(text)) return {};
  if (text.size() > INT32_MAX / 4) fail("a text of over 512 MiB is not UTF-8; convert it, or name its --encoding");
  const RepairLog log = {text.data(), {}};
  const Converter converter = open_converter("UTF-8");
  UErrorCode status = U_ZERO_ERROR;
  ucnv_setToUCallBack(converter.get(), read_as_windows_1252, &log, nullptr, nullptr, &status);
  const icu::UnicodeString letters(text.data(), static_cast<int32_t>(text.size()), converter.get(), status);
  if (U_FAILURE(status) || letters.isBogus() != 0) throw std::bad_alloc();
  text.clear();
  letters.toUTF8String(text);
  return log.repairs;
}

size_t character_size(std::string_view text) {
  size_t size = 0;
  UChar32 code_point = 0;
  U8_NEXT(reinterpret_cast<const uint8_t*>(text.data()), size, text.size(), code_point);
  return code_point < 0 ? 0 : size;
}

void append_utf8(std::string& text, char32_t code_point) {
  std::array<uint8_t, U8_MAX_LENGTH> bytes{};
  size_t size = 0;
  U8_APPEND_UNSAFE(bytes, size, code_point);
  text.append(reinterpret_cast<const char*>(bytes.data()), size);
}

}  // namespace shardvec
