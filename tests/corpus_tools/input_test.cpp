#include "text/text_files.hpp"

#include <bzlib.h>
#include <sys/stat.h>
#include <zstd.h>

#include <fstream>
#include <future>
#include <map>

#include "corpus_tools/records/chunk_reader.hpp"
#include "support/testing.hpp"
#include "text/strings.hpp"

using namespace shardvec;

namespace {

std::string in_bzip2_blocks(std::string text) {
  std::string bytes(text.size(), '\0');
  auto size = static_cast<unsigned>(bytes.size());
  REQUIRE(BZ2_bzBuffToBuffCompress(bytes.data(), &size, text.data(), size, 1, 0, 0) == BZ_OK);
  return bytes.substr(0, size);
}

std::string in_zstd_frames(std::string_view text) {
  constexpr size_t kFrame = 100'001;
  std::string bytes;
  std::string frame(ZSTD_compressBound(kFrame), '\0');
  for (size_t at = 0; at < text.size(); at += kFrame) {
    const std::string_view part = text.substr(at, kFrame);
    bytes.append(frame, 0, ZSTD_compress(frame.data(), frame.size(), part.data(), part.size(), 1));
  }
  return bytes;
}

std::map<uint64_t, Chunk> chunks_on_threads(const std::vector<std::string>& inputs) {
  constexpr unsigned kThreads = 4;
  const ReadSettings settings;
  ChunkReader reader(inputs, settings, nullptr, kThreads, uint64_t{2} << 30);
  std::array<std::future<std::map<uint64_t, Chunk>>, kThreads> threads;
  for (auto& thread : threads) {
    thread = std::async(std::launch::async, [&] {
      std::map<uint64_t, Chunk> own;
      for (Chunk chunk; reader.next(chunk);) own[chunk.index] = chunk;
      return own;
    });
  }
  std::map<uint64_t, Chunk> chunks;
  for (auto& thread : threads) chunks.merge(thread.get());
  return chunks;
}

}  // namespace

// Here, and not only end to end, so that ThreadSanitizer sees it.
TEST_CASE("threads share the reading of one file, and each chunk knows its line") {
  const test::TempFolder folder;
  const std::string text = test::zipf_text(1, 30000, 12, 5000);
  for (const std::string& bytes : {text, in_bzip2_blocks(text), in_zstd_frames(text)}) {
    std::string found;
    for (const auto& [index, chunk] : chunks_on_threads({folder.write("input", bytes)})) {
      CHECK(chunk.first_line == 1 + count_lines(found));
      found += chunk.text;
    }
    CHECK((found == text));
    if (bytes != text) CHECK_THROWS_AS(chunks_on_threads({folder.write("cut", bytes.substr(0, 300'000))}), Error);
  }
}

TEST_CASE("a later file is read while an earlier one is held up") {
  const test::TempFolder folder;
  const std::vector<std::string> inputs = {folder / "pipe", folder.write("later", "two\n")};
  REQUIRE(::mkfifo(inputs[0].c_str(), 0600) == 0);
  const ReadSettings settings;
  ChunkReader reader(inputs, settings, nullptr, 2);
  const auto take_chunk = [&] {
    Chunk chunk;
    reader.next(chunk);
    return chunk;
  };
  std::future<Chunk> held = std::async(std::launch::async, take_chunk);
  std::ofstream pipe(inputs[0]);  // opens once that thread has opened the other end
  std::future<Chunk> other = std::async(std::launch::async, take_chunk);
  CHECK(other.wait_for(std::chrono::minutes(1)) == std::future_status::ready);
  pipe << "one\n";
  pipe.close();
  const Chunk first = held.get();
  const Chunk second = other.get();
  CHECK(first.text == "one\n");
  CHECK(second.text == "two\n");
  CHECK(first.index < second.index);
}

TEST_CASE("a folder gives its wanted texts in order, and a file gives itself") {
  const test::TempFolder folder;
  folder.write("sets/verbs/past.TXT", "go\twent\r\n");
  folder.write("sets/nouns.txt", "café\n");
  folder.write("sets/.hidden.txt", "no\n");
  const Path unwanted = folder.write("sets/metadata.json", "{}\n");
  const std::vector<NamedText> texts = read_text_files(folder / "sets", "", ending_in({".txt"}));
  REQUIRE(texts.size() == 2);
  CHECK(texts[0].text == "café\n");
  CHECK(texts[1].text == "go\twent\n");
  CHECK(texts[1].path.ends_with("verbs/past.TXT"));
  CHECK(read_text_files(unwanted, "", ending_in({".txt"})).at(0).text == "{}\n");
}
