#include "text/text_files.hpp"

#include <sys/stat.h>

#include <fstream>
#include <future>

#include "corpus_tools/records/chunk_reader.hpp"
#include "support/testing.hpp"

using namespace shardvec;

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
