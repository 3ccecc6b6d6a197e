// Whatever the reader accepts must have a finite row for each word, and n-grams that can be used.
#include <cmath>
#include <cstdlib>

#include "fuzz/resealed.hpp"
#include "vectors/model_file.hpp"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace shardvec;
  test::try_both(data, size, [](const Path& path) {
    const ModelFile model(path);
    model.read_words(std::array<std::string, 2>{"cat", "mat"});
    const Vectors vectors = model.read({.memory_bytes = 1 << 26, .wants_outputs = true});
    if (vectors.words.size() != vectors.matrix.rows()) std::abort();
    for (uint32_t row = 0; row < vectors.words.size(); ++row) {
      if (!std::isfinite(dot(vectors.matrix.row(row), vectors.matrix.row(row)))) std::abort();
    }
    if (vectors.subwords) vectors.subwords->compose(std::array<std::string, 1>{"cats"});
    learning_settings(vectors.provenance.run());
    vectors.provenance.run_checksum();
    model.verify();
  });
  return 0;
}
