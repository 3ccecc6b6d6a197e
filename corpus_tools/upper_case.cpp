#include "corpus_tools/upper_case.hpp"

#include <unicode/bytestream.h>
#include <unicode/casemap.h>
#include <unicode/normalizer2.h>

#include "core/error.hpp"

namespace shardvec {

std::string upper_case(std::string_view word) {
  std::string upper;
  icu::StringByteSink<std::string> sink(&upper);
  UErrorCode status = U_ZERO_ERROR;
  icu::CaseMap::utf8ToUpper("", 0, {word.data(), static_cast<int32_t>(word.size())}, sink, nullptr, status);
  if (U_FAILURE(status)) fail("cannot put a word in upper case: {}", u_errorName(status));
  return upper;
}

std::string composed(std::string_view word) {
  std::string result;
  icu::StringByteSink<std::string> sink(&result);
  UErrorCode status = U_ZERO_ERROR;
  if (const icu::Normalizer2* nfc = icu::Normalizer2::getNFCInstance(status)) {
    nfc->normalizeUTF8(0, {word.data(), static_cast<int32_t>(word.size())}, sink, nullptr, status);
  }
  if (U_FAILURE(status)) fail("cannot compose a word's accents: {}", u_errorName(status));
  return result;
}

}  // namespace shardvec
