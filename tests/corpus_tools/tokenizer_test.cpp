#include "corpus_tools/tokenizer.hpp"

#include "core/random.hpp"
#include "support/testing.hpp"
#include "text/spelling/normalize.hpp"

using namespace shardvec;
using Strings = std::vector<std::string>;

namespace {

std::string random_text(Random& random, const Strings& parts, uint32_t most_parts) {
  std::string text;
  for (uint32_t left = 1 + random.below(most_parts); left > 0; --left) {
    text += parts[random.below(static_cast<uint32_t>(parts.size()))];
  }
  return text;
}

Strings printable_ascii() {
  Strings parts = {"Dr", "www.", "http://", "3", "14", ".", ".", ",", "'", "-", "e", "I", "The", "word"};
  for (char letter = '!'; letter <= '~'; ++letter) parts.emplace_back(1, letter);
  return parts;
}

std::string tokenized(std::string text, const TokenizerSettings& settings) {
  std::string tokens;
  const auto sink = [&](std::span<const std::string_view> batch) {
    for (const std::string_view token : batch) tokens.append(token).append(" ");
  };
  Tokenizer(settings, sink, [](Note, uint64_t, size_t) {}).tokenize(text);
  return tokens;
}

}  // namespace

TEST_CASE("the ASCII path splits every piece as ICU does") {
  const Strings parts = printable_ascii();
  for (const TokenizerSettings& settings :
       {TokenizerSettings{}, {.keep_case = true, .numbers = Treatment::mask, .urls = Treatment::drop}}) {
    WordSplitter splitter(settings);
    Random random(1);
    for (int trial = 0; trial < 40000; ++trial) {
      const std::string piece = random_text(random, parts, 7);
      const SplitPiece fast = splitter.split_ascii(piece);
      if (fast != splitter.split_unicode(piece)) FAIL(piece << " gave " << fast.tokens);
    }
  }
  SUCCEED();
}

TEST_CASE("the block scanner agrees with splitting at blanks and giving every piece to ICU") {
  const TokenizerSettings settings = {.kind = GENERATE(TokenizerKind::words, TokenizerKind::whitespace)};
  const Strings parts = {" ",    " ",    " ", "\n", "\r", "\t", "a",
                         "word", "Word", ".", "é",  "語", "3",  std::string(70, 'x')};
  WordSplitter splitter(settings);
  Random random(2);
  for (int trial = 0; trial < 300; ++trial) {
    const std::string text = random_text(random, parts, trial % 10 == 0 ? 5000 : 100);
    std::string expected;
    std::string piece;
    for (const char letter : text + ' ') {
      if (static_cast<uint8_t>(letter) > ' ') {
        piece += letter;
        continue;
      }
      if (!piece.empty())
        expected += settings.kind == TokenizerKind::words ? splitter.split_unicode(piece).tokens : piece + ' ';
      if (letter == '\n' || letter == '\r') expected += {letter, ' '};
      piece.clear();
    }
    REQUIRE(tokenized(text, settings) == expected);
  }
}

TEST_CASE("the longest token is kept and the next is dropped, wherever it starts") {
  const TokenizerSettings settings = {.kind = GENERATE(TokenizerKind::words, TokenizerKind::whitespace)};
  const std::string longest(kMaxWordBytes, 'x');
  for (size_t indent = 0; indent < 130; ++indent) {
    const std::string spaces(indent, ' ');
    REQUIRE(tokenized(spaces + longest + " a", settings) == longest + " a ");
    REQUIRE(tokenized(spaces + longest + "x a", settings) == "a ");
  }
}

TEST_CASE("a word is its own normal form") {
  Strings parts = printable_ascii();
  parts.insert(parts.end(), {"É", "e\u0301", "’", "‑", "Σ", "ß", "\u00ad", "İ", "ﬁ", "ŉ", "ـ", "ﺑ", "Ａ"});
  Random random(3);
  for (int trial = 0; trial < 3000; ++trial) {
    for (const std::string& token : split_into_words(random_text(random, parts, 6), {})) {
      if (token.find("www.") == std::string::npos && token.find("//") == std::string::npos)
        REQUIRE(normalize_word(token, R"({"tokenizer":"words","tokenizer_rules":2})") == token);
    }
  }
}

TEST_CASE("queries are spelt as the corpus was") {
  CHECK(normalize_word("New York", R"({"tokenizer":"words"})") == "new_york");
  CHECK(normalize_word("Don’t", R"({"tokenizer":"words","keep_case":true})") == "Don't");
  CHECK(normalize_word("1984", R"({"tokenizer":"words","numbers":"mask"})") == "<num>");
  CHECK(normalize_word("Don’t!", R"({"tokenizer":"whitespace"})") == "Don’t!");
  CHECK(normalize_word("Cat", "not JSON") == "Cat");
  CHECK(spellings_to_try("Cafe\u0301") == Strings{"Cafe\u0301", "Café", "café"});
  CHECK(spellings_to_try("cat") == Strings{"cat"});
}

TEST_CASE("a query never becomes another word") {
  const std::string recipe = GENERATE(R"({"tokenizer":"words","numbers":"drop"})",
                                      R"({"tokenizer":"words","numbers":"drop","tokenizer_rules":2})");
  for (const auto& [typed, spelt] : {std::pair{"F#", "f#"},
                                     {"G++", "g++"},
                                     {".NET", ".net"},
                                     {"AT&T", "at&t"},
                                     {"$5", "$5"},
                                     {"Yahoo!", "yahoo!"},
                                     {"end.", "end."},
                                     {"Route 66", "route_66"},
                                     {"Visual C++", "visual_c++"},
                                     {"#Café", "#café"},
                                     {"U.S.", "u.s"},
                                     {"St. Louis", "st_louis"}}) {
    CHECK(normalize_word(typed, recipe) == spelt);
    CHECK(spellings_to_try(typed).back() == spelt);
  }
  CHECK(spellings_to_try("F#") == Strings{"F#", "f#"});
}

TEST_CASE("queries follow the rules that made the pack") {
  CHECK(normalize_word("İﬂ", R"({"tokenizer":"words"})") == "i\u0307ﬂ");
  CHECK(normalize_word("İﬂ", R"({"tokenizer":"words","tokenizer_rules":2})") == "ifl");
  CHECK(normalize_word("ILIK", R"({"tokenizer":"words","tokenizer_rules":2,"language":"tr"})") == "ılık");
  CHECK(spellings_to_try("İﬂ") == Strings{"İﬂ", "İfl", "i\u0307ﬂ", "ifl"});
}
