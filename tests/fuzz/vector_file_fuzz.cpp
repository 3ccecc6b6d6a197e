// Whatever the reader accepts must have unique words on one line, and finite values.
#include <cmath>
#include <cstdlib>

#include "core/error.hpp"
#include "vectors/vector_reader.hpp"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace shardvec;
  try {
    const auto word_list = [&](VectorFormat) { return size % 2 == 0 ? std::optional("a\nb c\n") : std::nullopt; };
    const Vectors vectors = read_vectors(memory_stream("fuzz", {reinterpret_cast<const char*>(data), size}),
                                         {.memory_bytes = 1 << 26, .word_list = word_list});
    if (vectors.words.empty() || vectors.words.size() != vectors.matrix.rows()) std::abort();
    if (vectors.subwords) vectors.subwords->compose(std::array<std::string, 2>{"unknown", "\xff\x80"});
    const WordIndex index(vectors.words);
    for (uint32_t row = 0; row < vectors.words.size(); ++row) {
      const std::string_view word = vectors.words.word(row);
      if (word.empty() || word.find_first_of("\t\r\n") != std::string_view::npos) std::abort();
      if (index.find(word) != row || !std::isfinite(dot(vectors.matrix.row(row), vectors.matrix.row(row))))
        std::abort();
    }
  } catch (const Error&) {
    return 0;
  }
  return 0;
}
