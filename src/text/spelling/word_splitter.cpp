#include "text/spelling/word_splitter.hpp"

#include <array>
#include <list>

#include "core/bytes.hpp"
#include "text/strings.hpp"

namespace shardvec {
namespace {

constexpr size_t kRememberedPieces = 1 << 15;
constexpr size_t kRememberedBytes = 40;
constexpr std::string_view kEnd(&kSentenceMark, 1);

struct Ascii {
  static constexpr std::array<CharClass, 128> kClasses = [] {
    std::array<CharClass, 128> classes{};
    for (char letter = '0'; letter <= 'z'; ++letter) {
      if (is_letter(letter)) classes[static_cast<size_t>(letter)] = CharClass::letter;
      if (is_digit(letter)) classes[static_cast<size_t>(letter)] = CharClass::digit;
    }
    classes['\''] = classes['`'] = classes['-'] = classes['_'] = CharClass::joiner;
    classes['!'] = classes['?'] = CharClass::terminal;
    classes['.'] = CharClass::full_stop;
    classes[','] = CharClass::comma;
    return classes;
  }();

  static CharClass next(std::string_view text, size_t& at) { return kClasses[static_cast<uint8_t>(text[at++])]; }
  static void append(std::string& out, std::string_view word, const TokenizerSettings& settings) {
    const bool keep_case = settings.keep_case;
    for (const char letter : word) out += letter == '`' ? '\'' : keep_case ? letter : to_lower(letter);
  }
};

struct Unicode {
  static CharClass next(std::string_view text, size_t& at) { return classify(next_code_point(text, at)); }
  static void append(std::string& out, std::string_view word, const TokenizerSettings& settings) {
    out += settings.keep_case ? std::string(word) : lower_case(word, settings);
  }
};

bool is_word_class(CharClass kind) { return kind == CharClass::letter || kind == CharClass::digit; }

bool joins(CharClass before, CharClass between, CharClass after) {
  if (between == CharClass::joiner) return is_word_class(after);
  if (between == CharClass::full_stop) return after == before;
  return between == CharClass::comma && before == CharClass::digit && after == CharClass::digit;
}

template <class Alphabet>
void take_unspaced(std::string_view text, size_t& at) {
  for (size_t next = at; next < text.size(); at = next) {
    const CharClass kind = Alphabet::next(text, next);
    if (kind != CharClass::unspaced && kind != CharClass::mark) break;
  }
}

// The first URL, without the punctuation that follows it; empty if there is none.
std::string_view find_url(std::string_view piece) {
  constexpr size_t kShortest = 8;
  for (size_t start = 0; start + kShortest <= piece.size(); ++start) {
    const char first = to_lower(piece[start]);
    if ((first != 'h' && first != 'f' && first != 'w') || (start > 0 && is_letter(piece[start - 1]))) continue;
    const std::string head = ascii_lower(piece.substr(start, kShortest));
    if (!head.starts_with("http://") && head != "https://" && !head.starts_with("ftp://") &&
        !head.starts_with("www.")) {
      continue;
    }
    size_t end = start;
    for (int depth = 0; end < piece.size(); ++end) {
      const char letter = piece[end];
      depth += letter == '(' ? 1 : letter == ')' ? -1 : 0;
      if (depth < 0 || static_cast<uint8_t>(letter) >= 0x7f || std::string_view("<>[]\"`'").find(letter) != kNowhere)
        break;
    }
    end = piece.find_last_not_of(".,;:!?", end - 1) + 1;
    if (end - start > kShortest) return piece.substr(start, end - start);
  }
  return {};
}

}  // namespace

std::vector<std::string> WordSplitter::elisions_in(const TokenizerSettings& settings) {
  if (settings.rules < 3) return {};
  if (settings.language == "fr") return split_fields("c d j l m n s t qu jusqu lorsqu puisqu quoiqu");
  if (settings.language == "ca") return split_fields("d l m n s t");
  if (settings.language != "it") return {};
  return split_fields("c d l m n s t v un all coll dall dell nell sull quell quest nessun ciascun senz anch com dov");
}

// As in "cold.The" and "cold.I", where the space was left out. Not in "U.S.A", "Ph.D" or "ASP.NET".
bool WordSplitter::opens_sentence(std::string_view text, size_t full_stop) const {
  size_t at = full_stop + 1;
  if (settings_.rules < 3 || full_stop == 0 || at == text.size() || !is_capital(next_code_point(text, at)))
    return false;
  if (at < text.size() && text[at] != '\'') return is_small_letter(next_code_point(text, at));
  return is_among(text.substr(full_stop + 1, at - full_stop - 1), {"I", "A"}) && !is_upper(text[full_stop - 1]) &&
         full_stop > 1 && text[full_stop - 2] != '.';
}

// Moves `at` from after a word's first character to its end, and returns whether the word has a letter.
template <class Alphabet>
bool WordSplitter::take_word(std::string_view text, size_t start, size_t& at, CharClass last) const {
  bool has_letter = last == CharClass::letter;
  while (at < text.size()) {
    size_t next = at;
    CharClass kind = Alphabet::next(text, next);
    if (!is_word_class(kind) && kind != CharClass::mark) {
      if (next == text.size()) break;
      const CharClass between = std::exchange(kind, Alphabet::next(text, next));
      if (!joins(last, between, kind) || (between == CharClass::full_stop && opens_sentence(text, at))) break;
      if (text[at] == '\'' && !elisions_.empty() &&
          std::ranges::count(elisions_, ascii_lower(text.substr(start, at - start))) > 0)
        break;
    }
    if (kind != CharClass::mark) last = kind;
    has_letter |= kind == CharClass::letter;
    at = next;
  }
  return has_letter;
}

void WordSplitter::add(std::string_view token) {
  result_.tokens.append(token);
  result_.tokens += ' ';
}

void WordSplitter::add_special(std::string_view token, Treatment treatment, std::string_view mask, uint32_t& dropped) {
  result_.has_word = true;
  if (treatment == Treatment::drop) {
    ++dropped;
  } else {
    add(treatment == Treatment::mask ? mask : token);
  }
}

template <class Alphabet>
void WordSplitter::add_word(std::string_view word, bool has_letter) {
  if (!has_letter && settings_.numbers != Treatment::keep) {
    return add_special(word, settings_.numbers, kNumberMask, result_.dropped_numbers);
  }
  result_.has_word = true;
  Alphabet::append(result_.tokens, word, settings_);
  result_.tokens += ' ';
}

template <class Alphabet>
void WordSplitter::split_words(std::string_view text) {
  std::string_view word;
  for (size_t at = 0; at < text.size();) {
    const size_t start = at;
    const CharClass kind = Alphabet::next(text, at);
    const std::string_view word_before = std::exchange(word, {});
    if (is_word_class(kind)) {
      const bool has_letter = take_word<Alphabet>(text, start, at, kind);
      word = text.substr(start, at - start);
      add_word<Alphabet>(word, has_letter);
    } else if (kind == CharClass::unspaced) {
      take_unspaced<Alphabet>(text, at);
      for (const std::string_view part : split_unspaced(text.substr(start, at - start))) add(part);
      result_.has_word = true;
    } else if (kind == CharClass::terminal || (asks_with_semicolon_ && text[start] == ';')) {
      add(kEnd);
    } else if (kind == CharClass::full_stop) {
      size_t next = at;
      const bool opens_word = at < text.size() && is_word_class(Alphabet::next(text, next));  // ".5", ".NET"
      if ((!opens_word || opens_sentence(text, start)) && (word_before.empty() || !abbreviations_.has(word_before)))
        add(kEnd);
    }
  }
}

template <class Alphabet>
void WordSplitter::split(std::string_view piece) {
  result_.tokens.clear();
  result_.dropped_numbers = result_.dropped_urls = 0;
  result_.has_word = false;
  for (std::string_view url; !(url = find_url(piece)).empty();) {
    const auto start = static_cast<size_t>(url.data() - piece.data());
    split_words<Alphabet>(piece.substr(0, start));
    add_special(settings_.keep_case ? std::string(url) : ascii_lower(url), settings_.urls, kUrlMask,
                result_.dropped_urls);
    piece.remove_prefix(start + url.size());
  }
  split_words<Alphabet>(piece);
}

const SplitPiece& WordSplitter::split_ascii(std::string_view piece) {
  if (has_dotless_i_ || !elisions_.empty()) return split_unicode(piece);
  split<Ascii>(piece);
  return result_;
}

const SplitPiece& WordSplitter::split_unicode(std::string_view piece) {
  remembered_.resize(kRememberedPieces);
  Remembered& entry = remembered_[checksum(piece) % kRememberedPieces];
  if (entry.piece == piece) return entry.result;
  split<Unicode>(standard_form(piece, settings_.rules));
  if (piece.size() <= kRememberedBytes) {
    entry.piece = piece;
    entry.result = result_;
  }
  return result_;
}

std::vector<std::string> split_into_words(std::string_view text, const TokenizerSettings& settings) {
  // Lists are normalised an entry at a time, and a splitter is costly to set up.
  thread_local std::list<std::pair<TokenizerSettings, WordSplitter>> splitters;
  auto own = std::ranges::find(
      splitters, settings, [](auto& entry) -> auto& { return entry.first; });
  if (own == splitters.end()) own = splitters.emplace(splitters.end(), settings, settings);
  std::vector<std::string> words;
  const auto add = [&](std::string_view piece) {
    if (settings.kind == TokenizerKind::whitespace || piece.empty()) return words.push_back(std::string(piece));
    const bool is_plain = std::ranges::all_of(piece, is_ascii);
    for (std::string& word :
         split_fields((is_plain ? own->second.split_ascii(piece) : own->second.split_unicode(piece)).tokens))
      words.push_back(std::move(word));
  };
  size_t start = 0;
  for (size_t at = 0; at < text.size();) {
    const size_t here = at;
    // A mask stands for itself, where the splitter would take its brackets off.
    const std::string_view mask = text.substr(at).starts_with(kUrlMask) ? kUrlMask : kNumberMask;
    const bool is_mask = settings.kind == TokenizerKind::words && text.substr(at).starts_with(mask);
    if (!is_mask && !is_separator(next_code_point(text, at))) continue;
    add(text.substr(start, here - start));
    if (is_mask) at += words.emplace_back(mask).size();
    start = at;
  }
  add(text.substr(start));
  std::erase(words, "");
  return words;
}

}  // namespace shardvec
