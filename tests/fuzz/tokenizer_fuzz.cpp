// Any bytes give valid tokens, the same wherever the text lies in its buffer. The first byte picks the settings.
#include <cstdlib>

#include "corpus/symbols.hpp"
#include "corpus_tools/tokenizer.hpp"
#include "text/input/encoding.hpp"
#include "text/strings.hpp"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace shardvec;
  if (size == 0) return 0;
  const TokenizerSettings settings = {.kind = (data[0] & 3) == 0 ? TokenizerKind::whitespace : TokenizerKind::words,
                                      .keep_case = (data[0] & 4) != 0,
                                      .numbers = static_cast<Treatment>((data[0] >> 3) % 3),
                                      .urls = static_cast<Treatment>((data[0] >> 5) % 3),
                                      .language = data[0] < 192   ? ""
                                                  : data[0] < 224 ? "de"
                                                  : data[0] < 240 ? "fr"
                                                                  : "tr"};
  std::string text(reinterpret_cast<const char*>(data) + 1, size - 1);
  split_into_words(text, settings);
  blank_stray_bytes(text);
  const auto tokenized = [&](std::string bytes) {
    std::vector<std::string> words;
    const auto sink = [&](std::span<const std::string_view> tokens) {
      for (const std::string_view token : tokens) {
        if (!is_end(token)) words.emplace_back(token);
      }
    };
    Tokenizer(settings, sink, [](Note, uint64_t, size_t) {}).tokenize(bytes);
    return words;
  };
  const std::vector<std::string> words = tokenized(text);
  for (std::string word : words) {
    if (word.empty() || word.size() > kMaxWordBytes || blank_stray_bytes(word).count > 0) std::abort();
    for (size_t at = 0; at < word.size();) {
      if (is_separator(next_code_point(word, at))) std::abort();
    }
  }
  if (tokenized(std::string(1 + size % 63, ' ') + text) != words) std::abort();

  if (std::ranges::all_of(text, [](char letter) { return letter > ' ' && letter < 0x7f; }) && !text.empty()) {
    WordSplitter splitter(settings);
    const SplitPiece fast = splitter.split_ascii(text);
    if (fast != splitter.split_unicode(text)) std::abort();
  }
  return 0;
}
