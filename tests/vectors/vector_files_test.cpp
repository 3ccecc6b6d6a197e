#include <algorithm>
#include <cmath>

#include "core/bytes.hpp"
#include "core/error.hpp"
#include "core/random.hpp"
#include "support/testing.hpp"
#include "vectors/vector_reader.hpp"
#include "vectors/vector_writer.hpp"

namespace shardvec {
namespace {

// Any finite bits, so that values often look like spaces, newlines and digits.
Vectors random_vectors(Random& random, uint32_t rows, size_t dim) {
  const std::vector<std::string> pieces = {"a", "é", "€", "𝄞", "1", ".", "-", "\"", "nan", "\x01"};
  Vectors vectors{{}, Matrix(rows, dim)};
  for (uint32_t row = 0; row < rows; ++row) {
    std::string word;
    for (uint32_t left = random.below(4); left > 0; --left) word += pieces[random.below(10)];
    vectors.words.add(word + "#" + std::to_string(row));
    for (float& value : vectors.matrix.row(row)) {
      value = std::bit_cast<float>(static_cast<uint32_t>(random.next()));
      if (!std::isfinite(value)) value = -0.0F;
    }
  }
  return vectors;
}

std::string_view bytes_of(const Matrix& matrix) {
  return as_bytes(std::span(matrix.data(), matrix.rows() * matrix.stride()));
}

Vectors read_bytes(std::string_view bytes, const std::string& name, const VectorReadSettings& settings = {},
                   ReadNotes* notes = nullptr) {
  return read_vectors(memory_stream(name, bytes), settings, notes);
}

std::string file_of(const Vectors& vectors, VectorFormat format) {
  const test::TempFolder folder;
  VectorWriter(folder / "v", format).write(vectors, 1);
  return read_whole_file(folder / "v");
}

TEST_CASE("random vectors come back bit for bit") {
  const VectorFormat format = GENERATE(VectorFormat::binary, VectorFormat::text, VectorFormat::glove, VectorFormat::npy,
                                       VectorFormat::csv, VectorFormat::projector);
  for (uint64_t seed = 0; seed < 60; ++seed) {
    CAPTURE(seed, format);
    Random random(seed);
    const uint32_t rows = 1 + random.below(seed % 4 == 0 ? 600 : 4);
    const Vectors vectors = random_vectors(random, rows, 1 + random.below(seed % 3 == 0 ? 70 : 3));
    ReadNotes notes;
    const test::TempFolder folder;
    VectorWriter(folder / "v", format).write(vectors, 1 + random.below(3));
    const auto word_list = [&](VectorFormat kind) { return read_whole_file(word_list_path(folder / "v", kind)); };
    const Vectors read = read_bytes(read_whole_file(folder / "v"), "v", {.threads = 2, .word_list = word_list}, &notes);
    REQUIRE(notes.format == format);
    REQUIRE(read.words == vectors.words);
    REQUIRE((bytes_of(read.matrix) == bytes_of(vectors.matrix)));
  }
}

TEST_CASE("rows longer than a read come back") {
  const VectorFormat format = GENERATE(VectorFormat::binary, VectorFormat::text, VectorFormat::glove);
  Random random(1);
  const Vectors vectors = random_vectors(random, 5, 20000);
  CHECK((bytes_of(read_bytes(file_of(vectors, format), "v").matrix) == bytes_of(vectors.matrix)));
}

TEST_CASE("a binary file cut at any length is refused") {
  Random random(2);
  const std::string whole = file_of(random_vectors(random, 4, 9), VectorFormat::binary);
  // The last newline is optional.
  for (size_t size = 0; size + 1 < whole.size(); ++size) {
    CAPTURE(size);
    CHECK_THROWS_WITH(read_bytes(whole.substr(0, size), "cut.bin"), says("cut.bin: "));
  }
}

TEST_CASE("the first damaged row is the one named, on any number of threads") {
  std::string text;
  for (int row = 1; row <= 900; ++row) text += fmt::format("w{} 1 {}\n", row, row < 320 ? "2" : "x");
  CHECK_THROWS_WITH(read_bytes(text, "v", {.threads = 8}), says("row 320 ('w320')"));
  CHECK(read_bytes(text, "v", {.limit = 319}).words.size() == 319);
  CHECK_THROWS_AS(read_bytes(text, "v", {.memory_bytes = 1000}), OutOfMemory);
}

TEST_CASE("phrases in a binary file are told from values, with newlines or without") {
  const std::string ending = GENERATE("\n", "");
  const bool has_phrases = GENERATE(false, true);
  for (uint64_t seed = 0; seed < 300; ++seed) {
    CAPTURE(ending, has_phrases, seed);
    Random random(seed);
    // A few values can spell anything, so only longer rows settle where a phrase ends.
    Matrix matrix(6, has_phrases ? 16 + random.below(16) : 1 + random.below(3));
    Vocabulary expected;
    std::string file = fmt::format("6 {}\n", matrix.dim());
    for (size_t row = 0; row < matrix.rows(); ++row) {
      std::string word = fmt::format("w{}", row);
      for (uint32_t parts = has_phrases ? random.below(3) : 0; parts > 0; --parts) {
        word += ' ' + std::string(1 + random.below(8), 'e');
      }
      for (float& value : matrix.row(row)) value = static_cast<float>(random.uniform() - 0.5);
      file += word + ' ' + std::string(as_bytes(matrix.row(row))) + ending;
      std::ranges::replace(word, ' ', '_');
      expected.add(word);
    }
    const Vectors read = read_bytes(file, "v");
    REQUIRE(read.words == expected);
    REQUIRE((bytes_of(read.matrix) == bytes_of(matrix)));
  }
}

TEST_CASE("NaN is never written") {
  const test::TempFolder folder;
  Random random(3);
  Vectors vectors = random_vectors(random, 3, 2);
  vectors.matrix.row(1)[1] = GENERATE(NAN, INFINITY);
  VectorWriter writer(folder.write("v", "earlier"), VectorFormat::binary);
  CHECK_THROWS_WITH(writer.write(vectors, 2), says("row 2"));
  CHECK(read_whole_file(folder / "v") == "earlier");
}

TEST_CASE("the size estimate is close, and not low") {
  const VectorFormat format = GENERATE(VectorFormat::binary, VectorFormat::text, VectorFormat::csv);
  Random random(4);
  Vectors vectors = random_vectors(random, 200, 50);
  for (size_t row = 0; row < 200; ++row) {
    for (float& value : vectors.matrix.row(row)) value = static_cast<float>(random.uniform() - 0.5) / 4;
  }
  const uint64_t estimate = estimate_vector_bytes(format, 200, 50, vectors.words.letter_bytes());
  const size_t actual = file_of(vectors, format).size();
  CHECK(estimate >= actual);
  CHECK(estimate <= actual + actual / 5);
}

TEST_CASE("counts and classes are a word and a number a line") {
  const test::TempFolder folder;
  Vocabulary words;
  words.add("the", 5'000'000'000);
  words.add("é", 1);
  AtomicFile counts(folder / "counts");
  write_counts(counts, words);
  CHECK(read_whole_file(folder / "counts") == "the 5000000000\né 1\n");
  AtomicFile classes(folder / "classes");
  write_classes(classes, words, std::vector<uint32_t>{7, 0});
  CHECK(read_whole_file(folder / "classes") == "the 7\né 0\n");
}

}  // namespace
}  // namespace shardvec
