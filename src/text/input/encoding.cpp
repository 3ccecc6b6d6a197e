#include "text/input/encoding.hpp"

#include <simdjson.h>
#include <unicode/ucnv.h>
#include <unicode/ucnv_cb.h>
#include <unicode/unistr.h>

#include <array>
#include <cstring>

#include "core/error.hpp"
#include "text/strings.hpp"

namespace shardvec {
namespace {

using Converter = std::shared_ptr<UConverter>;

void write_zero(const void* /*context*/, UConverterToUnicodeArgs* arguments, const char* /*bytes*/, int32_t /*size*/,
                UConverterCallbackReason reason, UErrorCode* status) {
  if (reason > UCNV_IRREGULAR) return;
  *status = U_ZERO_ERROR;
  ucnv_cbToUWriteUChars(arguments, u"", 1, 0, status);
}

Converter open_converter(const std::string& encoding) {
  UErrorCode status = U_ZERO_ERROR;
  Converter converter(ucnv_open(encoding.c_str(), &status), ucnv_close);
  ucnv_setToUCallBack(converter.get(), write_zero, nullptr, nullptr, nullptr, &status);
  if (U_FAILURE(status)) {
    fail<UsageError>("⟦encoding⟧ is '{}', but must be a name such as utf-8, utf-16le, windows-1252 or gbk", encoding);
  }
  return converter;
}

Stream::Produce converting(const StreamPointer& source, const Converter& from) {
  const auto pivot = std::make_shared<std::array<UChar, 1024>>();
  return [source, from, to = open_converter("UTF-8"), pivot, pivot_read = pivot->data(), pivot_write = pivot->data(),
          finished = false](std::span<char> buffer) mutable {
    char* out = buffer.data();
    while (out == buffer.data() && !finished) {
      const std::string_view piece = source->peek_some();
      const char* in = piece.data();
      UErrorCode status = U_ZERO_ERROR;
      ucnv_convertEx(to.get(), from.get(), &out, buffer.data() + buffer.size(), &in, piece.data() + piece.size(),
                     pivot->data(), &pivot_read, &pivot_write, pivot->data() + pivot->size(), 0,
                     static_cast<UBool>(piece.empty()), &status);
      source->skip(static_cast<size_t>(in - piece.data()));
      if (status == U_BUFFER_OVERFLOW_ERROR) break;
      if (U_FAILURE(status)) fail("{}: cannot be decoded ({}); check ⟦encoding⟧", source->name(), u_errorName(status));
      finished = piece.empty();
    }
    return static_cast<size_t>(out - buffer.data());
  };
}

size_t read_with_newlines(const StreamPointer& source, std::span<char> buffer) {
  const std::span<char> text = buffer.first(source->read(buffer));
  if (!text.empty() && text.back() == '\r' && source->peek(1).starts_with('\n')) source->skip(1);
  return unify_line_ends(text);
}

}  // namespace

void check_encoding(const std::string& encoding) {
  if (!encoding.empty()) open_converter(encoding);
}

StreamPointer decode(StreamPointer stream, const std::string& encoding) {
  const std::string_view head = stream->peek(4).substr(0, 4);
  UErrorCode status = U_ZERO_ERROR;
  int32_t mark_bytes = 0;
  const char* marked =
      ucnv_detectUnicodeSignature(head.data(), static_cast<int32_t>(head.size()), &mark_bytes, &status);
  // The marks of UTF-7 and rarer encodings are also ordinary text.
  const bool is_marked =
      marked != nullptr && is_among(marked, {"UTF-8", "UTF-16BE", "UTF-16LE", "UTF-32BE", "UTF-32LE"});
  if (is_marked) stream->skip(static_cast<size_t>(mark_bytes));
  if (!is_marked && encoding.empty()) return stream;
  const Converter converter = open_converter(is_marked ? marked : encoding);
  const UConverterType type = ucnv_getType(converter.get());
  if (type == UCNV_UTF16 || type == UCNV_UTF32) {
    fail("{0}: has no byte order mark; give ⟦encoding⟧ {1}le or {1}be", stream->name(), encoding);
  }
  return type == UCNV_UTF8 ? stream : std::make_shared<Stream>(stream->name(), converting(stream, converter));
}

StreamPointer unify_line_ends(const StreamPointer& stream) {
  return std::make_shared<Stream>(stream->name(), std::bind_front(read_with_newlines, stream));
}

size_t unify_line_ends(std::span<char> buffer) {
  const std::string_view text(buffer.data(), buffer.size());
  size_t kept = std::min(text.find('\r'), text.size());
  for (size_t at = kept; at < text.size();) {  // text[at] is a CR
    const size_t next = std::min(text.find('\r', at + 1), text.size());
    if (!text.substr(at + 1).starts_with('\n')) buffer[kept++] = '\n';
    std::memmove(buffer.data() + kept, text.data() + at + 1, next - at - 1);
    kept += next - at - 1;
    at = next;
  }
  return kept;
}

std::string StrayBytes::cause(std::string_view encoding) {
  return fmt::format("a byte here is not {} text, or is zero", encoding.empty() ? "UTF-8" : encoding);
}

StrayBytes blank_stray_bytes(std::span<char> text) {
  const std::string_view view(text.data(), text.size());
  StrayBytes strays;
  if (view.find('\0') == kNowhere && simdjson::validate_utf8(view)) return strays;
  for (size_t at = 0, size = 0; at < view.size(); at += std::max<size_t>(size, 1)) {
    size = view[at] == '\0' ? 0 : character_size(view.substr(at));
    if (size > 0) continue;
    if (strays.count++ == 0) strays.first_offset = at;
    text[at] = ' ';
  }
  return strays;
}

std::string unescaped(std::string_view text) {
  std::string plain;
  if (text.find('\\') != kNowhere) icu::UnicodeString::fromUTF8(text).unescape().toUTF8String(plain);
  return plain.empty() ? std::string(text) : plain;
}

size_t character_size(std::string_view text) {
  size_t size = 0;
  UChar32 code_point = 0;
  U8_NEXT(reinterpret_cast<const uint8_t*>(text.data()), size, text.size(), code_point);
  return code_point < 0 ? 0 : size;
}

}  // namespace shardvec
