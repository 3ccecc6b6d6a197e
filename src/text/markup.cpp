#include "text/input/encoding.hpp"

#include <libxml/HTMLparser.h>
#include <unicode/unistr.h>

#include <charconv>

#include "text/strings.hpp"

namespace shardvec {
namespace {

// 0 if the name is not known. A control character is a space, so that lines keep their numbers.
char32_t entity_value(std::string_view name) {
  if (name.starts_with('#')) {
    const bool hex = name.size() > 1 && to_lower(name[1]) == 'x';
    uint32_t value = 0;
    const auto parsed = std::from_chars(name.data() + (hex ? 2 : 1), name.data() + name.size(), value, hex ? 16 : 10);
    const bool valid = parsed.ptr == name.data() + name.size() && value <= 0x10ffff && (value >> 11) != (0xd800 >> 11);
    // As in browsers: pages use these control codes for Windows-1252's quotes and dashes.
    if (const auto byte = static_cast<char>(value); valid && value >= 0x80 && value < 0xa0)
      return icu::UnicodeString(&byte, 1, "windows-1252")[0];
    return valid ? std::max<char32_t>(value, ' ') : 0;
  }
  // Newer releases keep this table of HTML 4's entities, but offer no other way to it.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
  const htmlEntityDesc* entity = htmlEntityLookup(reinterpret_cast<const xmlChar*>(std::string(name).c_str()));
#pragma GCC diagnostic pop
  return entity != nullptr ? entity->value : 0;
}

// The size of the tag that starts the text, or 0 if the "<" is a mere sign.
size_t tag_size(std::string_view text) {
  constexpr size_t kLongestTag = 500;
  const size_t name = text.starts_with("</") ? 2 : 1;
  const size_t end = text.substr(0, kLongestTag).find_first_of("<>\n", 1);
  if (end == kNowhere || text[end] != '>') return 0;
  // In "n<k we know that m>2", words follow the name, and not attributes.
  const std::vector<std::string> parts = split_fields(text.substr(0, text.find_last_not_of("/ ", end - 1) + 1));
  const auto is_attribute = [](const std::string& part) { return part.find('=') != kNowhere; };
  const bool is_prose = parts.size() > 2 && std::none_of(parts.begin(), parts.begin() + 3, is_attribute);
  return text[name] == '!' || (is_letter(text[name]) && !is_prose) ? end + 1 : 0;
}

// Whether the tag may style a part of a word.
bool is_inline(std::string_view tag) {
  tag.remove_prefix(tag.starts_with("</") ? 2 : 1);
  return is_among(ascii_lower(tag.substr(0, tag.find_first_of(" \t/>"))),
                  {"a", "abbr", "b", "big", "em", "font", "i", "mark", "nowiki", "s", "small", "span", "strong", "sub",
                   "sup", "tt", "u", "wbr"});
}

}  // namespace

std::string without_entities(std::string_view text) {
  constexpr size_t kLongestName = 10;
  std::string plain;
  for (size_t at = 0; (at = text.find('&')) != kNowhere;) {
    plain.append(text.substr(0, at));
    text.remove_prefix(at + 1);
    const size_t end = text.substr(0, kLongestName).find(';');
    const char32_t value = end == kNowhere ? 0 : entity_value(text.substr(0, end));
    icu::UnicodeString(static_cast<UChar32>(value != 0 ? value : U'&')).toUTF8String(plain);
    if (value != 0) text.remove_prefix(end + 1);
  }
  return plain.append(text);
}

std::string without_markup(std::string_view text) {
  std::string plain;
  for (size_t at = 0; (at = text.find('<')) != kNowhere;) {
    plain.append(text.substr(0, at));
    text.remove_prefix(at);
    const size_t size = tag_size(text);
    if (size == 0) plain += '<';
    if (size > 0 && !is_inline(text.substr(0, size))) plain += ' ';
    text.remove_prefix(std::max<size_t>(size, 1));
  }
  // Twice, since scrapers often escape text that holds entities already.
  return without_entities(without_entities(plain.append(text)));
}

}  // namespace shardvec
