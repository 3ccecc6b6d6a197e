#include "corpus_tools/records/markup.hpp"

#include <array>
#include <charconv>

#include "corpus_tools/input/encoding.hpp"
#include "corpus_tools/strings.hpp"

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
    if (valid && value >= 0x80 && value < 0xa0) return from_windows_1252(static_cast<uint8_t>(value));
    return valid ? std::max<char32_t>(value, ' ') : 0;
  }
  static constexpr auto kNamed = std::to_array<std::pair<std::string_view, char32_t>>({{"amp", '&'},
                                                                                       {"lt", '<'},
                                                                                       {"gt", '>'},
                                                                                       {"quot", '"'},
                                                                                       {"apos", '\''},
                                                                                       {"ndash", 0x2013},
                                                                                       {"mdash", 0x2014},
                                                                                       {"lsquo", 0x2018},
                                                                                       {"rsquo", 0x2019},
                                                                                       {"ldquo", 0x201c},
                                                                                       {"rdquo", 0x201d},
                                                                                       {"hellip", 0x2026},
                                                                                       {"minus", 0x2212},
                                                                                       {"thinsp", 0x2009},
                                                                                       {"ensp", 0x2002},
                                                                                       {"emsp", 0x2003},
                                                                                       {"euro", 0x20ac}});
  for (const auto& [known, value] : kNamed) {
    if (name == known) return value;
  }
  // The names of U+00A0 to U+00FF, in order.
  std::string_view latin1 =
      "nbsp iexcl cent pound curren yen brvbar sect uml copy ordf laquo not shy reg macr deg plusmn sup2 sup3 acute "
      "micro para middot cedil sup1 ordm raquo frac14 frac12 frac34 iquest Agrave Aacute Acirc Atilde Auml Aring AElig "
      "Ccedil Egrave Eacute Ecirc Euml Igrave Iacute Icirc Iuml ETH Ntilde Ograve Oacute Ocirc Otilde Ouml times "
      "Oslash Ugrave Uacute Ucirc Uuml Yacute THORN szlig agrave aacute acirc atilde auml aring aelig ccedil egrave "
      "eacute ecirc euml igrave iacute icirc iuml eth ntilde ograve oacute ocirc otilde ouml divide oslash ugrave "
      "uacute ucirc uuml yacute thorn yuml";
  for (char32_t value = 0xa0; !latin1.empty(); ++value) {
    if (take_until(latin1, ' ') == name) return value;
  }
  return 0;
}

// The size of the tag that starts the text, or 0 if the "<" is a mere sign.
size_t tag_size(std::string_view text) {
  constexpr size_t kLongestTag = 500;
  const size_t name = text.starts_with("</") ? 2 : 1;
  const size_t end = text.substr(0, kLongestTag).find_first_of("<>\n", 1);
  return end != kNowhere && text[end] == '>' && (is_letter(text[name]) || text[name] == '!') ? end + 1 : 0;
}

// Whether the tag may style a part of a word.
bool is_inline(std::string_view tag) {
  static constexpr auto kInline =
      std::to_array<std::string_view>({"a", "abbr", "b", "big", "em", "font", "i", "mark", "nowiki", "s", "small",
                                       "span", "strong", "sub", "sup", "tt", "u", "wbr"});
  tag.remove_prefix(tag.starts_with("</") ? 2 : 1);
  return std::ranges::find(kInline, ascii_lower(tag.substr(0, tag.find_first_of(" \t/>")))) != kInline.end();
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
    append_utf8(plain, value != 0 ? value : U'&');
    if (value != 0) text.remove_prefix(end + 1);
  }
  return plain.append(text);
}

std::string without_markup(std::string_view text) {
  // Twice, since WikiExtractor escapes text that may hold entities already.
  const std::string decoded = without_entities(without_entities(text));
  std::string plain;
  std::string_view rest = decoded;
  for (size_t at = 0; (at = rest.find('<')) != kNowhere;) {
    plain.append(rest.substr(0, at));
    rest.remove_prefix(at);
    const size_t size = tag_size(rest);
    if (size == 0) plain += '<';
    if (size > 0 && !is_inline(rest.substr(0, size))) plain += ' ';
    rest.remove_prefix(std::max<size_t>(size, 1));
  }
  return plain.append(rest);
}

}  // namespace shardvec
