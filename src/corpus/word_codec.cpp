#include "word_codec.hpp"

#include <algorithm>

#include "corpus/symbols.hpp"

namespace shardvec {
namespace {

// Holds either frame of any section the writer closes.
constexpr size_t kMaxFrameBytes = 4 * kWordSectionBytes;

}  // namespace

EncodedWords encode_words(const Vocabulary& words) {
  std::string numbers;
  std::string letters;
  std::string_view previous;
  uint64_t previous_count = 0;
  for (uint32_t row = 0; row < words.size(); ++row) {
    const std::string_view word = words.word(row);
    const auto shared = static_cast<size_t>(std::ranges::mismatch(word, previous).in1 - word.begin());
    put_varint(numbers, row == 0 ? words.count(row) : previous_count - words.count(row));
    put_varint(numbers, shared);
    put_varint(numbers, word.size() - shared);
    letters.append(word.substr(shared));
    previous = word;
    previous_count = words.count(row);
  }
  EncodedWords encoded{.bytes = {}, .content_checksum = checksum(letters, checksum(numbers))};
  Compressor compressor(3, 0);
  compressor.append_frame(encoded.bytes, numbers);
  compressor.append_frame(encoded.bytes, letters);
  return encoded;
}

Vocabulary decode_words(ByteReader section) {
  Decompressor decompressor;
  std::string number_bytes(kMaxFrameBytes, '\0');
  std::string letter_bytes(kMaxFrameBytes, '\0');
  number_bytes.resize(decompressor.take_frame(section, number_bytes));
  letter_bytes.resize(decompressor.take_frame(section, letter_bytes));
  ByteReader numbers = section.over(number_bytes);
  ByteReader letters = section.over(letter_bytes);

  Vocabulary words;
  std::string word;
  uint64_t count = 0;
  while (numbers.remaining() > 0) {
    const uint64_t step = numbers.get_varint();
    section.require(words.empty() ? step > 0 : step < count, "a word has no count");
    count = words.empty() ? step : count - step;
    const uint64_t shared = numbers.get_varint();
    section.require(shared <= word.size(), "a word shares more than the last one has");
    word.resize(shared);
    word.append(letters.take(numbers.get_varint()));
    section.require(!word.empty() && word.size() <= kMaxWordBytes && words.letter_bytes() < kMaxFrameBytes,
                    "a word has an impossible length");
    words.add(word, count);
  }
  section.require(letters.remaining() == 0 && section.remaining() == 0, "a word section has bytes left over");
  return words;
}

}  // namespace shardvec
