#include "core/bytes.hpp"
#include "core/error.hpp"
#include "corpus/pack_writer.hpp"
#include "files/atomic_file.hpp"
#include "support/testing.hpp"

namespace shardvec::test {

TEST_CASE("a pack returns its text, by mmap and by read") {
  const TempFolder folder;
  const uint64_t seed = GENERATE(1U, 2U, 3U);
  const std::string text = "a b | c\n" + zipf_text(seed, 3000, 4 * seed, 100000);
  const Pack pack(write_pack(folder / "a.svp", text));
  CHECK(pack.blocks().size() > 2);
  CHECK(pack.totals().tokens == 3 + 12000 * seed);
  CHECK(pack.totals().sentences == 3002);
  CHECK(pack.totals().documents == 3001);
  CHECK(pack_text(pack, IoMode::mmap) == text);
  CHECK(pack_text(pack, IoMode::read) == text);
}

TEST_CASE("a sentence longer than a block comes back whole") {
  const TempFolder folder;
  const size_t length = GENERATE(4095U, 4096U, 4097U, 30000U);
  const std::string text = zipf_text(1, 2, length, 50);
  CHECK(pack_text(Pack(write_pack(folder / "a.svp", text))) == text);
}

TEST_CASE("a pack's bytes do not depend on threads") {
  const TempFolder folder;
  const std::string text = zipf_text(4, 9000, 11, 5000);
  CHECK(read_whole_file(write_pack(folder / "a.svp", text, 1)) ==
        read_whole_file(write_pack(folder / "b.svp", text, 5)));
}

TEST_CASE("min-count and max-vocab are prefixes of one order, with ties by bytes") {
  const TempFolder folder;
  const Pack pack(write_pack(folder / "a.svp", "z b a z b a z c\n"));
  const Vocabulary frequent = pack.vocabulary(2);
  REQUIRE(frequent.size() == 3);
  CHECK(frequent.word(0) == "z");
  CHECK(frequent.word(1) == "a");
  CHECK(frequent.word(2) == "b");
  CHECK(frequent.count(0) == 3);
  CHECK(pack.vocabulary(1, 2).size() == 2);
}

TEST_CASE("rare words are not read until they are wanted") {
  const TempFolder folder;
  std::string text = "the the of";
  for (int index = 0; index < 60000; ++index) text += fmt::format(" rare{}", index);
  std::string bytes = read_whole_file(write_pack(folder / "a.svp", text + '\n'));
  const File file = File::open(folder / "a.svp");
  bytes[Container(file, kPackKind).sections()[1].offset] ^= 1;
  const Pack pack(folder.write("b.svp", bytes));
  CHECK(pack.vocabulary(2).size() == 1);
  CHECK_THROWS_WITH(pack.vocabulary(1), says("damaged"));
}

TEST_CASE("any flipped byte and any cut is detected") {
  const TempFolder folder;
  const std::string bytes = read_whole_file(write_pack(folder / "a.svp", zipf_text(1, 20, 8, 30)));
  for (size_t at = 0; at < bytes.size(); ++at) {
    std::string flipped = bytes;
    flipped[at] ^= static_cast<char>(1 << at % 8);
    CHECK_THROWS_WITH(Pack(folder.write("b.svp", flipped)).verify(1), says("b.svp: the file is damaged"));
    CHECK_THROWS_WITH(Pack(folder.write("b.svp", bytes.substr(0, at))), says(at == 0 ? "empty" : "truncated"));
  }
}

TEST_CASE("foreign, unfinished and newer files are named as such") {
  const TempFolder folder;
  CHECK_THROWS_WITH(Pack(folder.write("a.txt", "some plain text")), says("not a shardvec pack"));

  const AtomicFile output(folder / "a.svp");
  ContainerWriter(output.file(), kPackKind).add_sections(std::array<std::string_view, 1>{"abc"}, 1);
  CHECK_THROWS_WITH(Pack(output.file().duplicate("a.svp")), says("unfinished"));

  ContainerWriter(output.file(), {kPackKind.magic, kPackKind.version + 1, "pack"}).finish("abc");
  CHECK_THROWS_WITH(Pack(output.file().duplicate("a.svp")), says("upgrade shardvec"));
}

TEST_CASE("absurd totals under valid checksums are refused") {
  const TempFolder folder;
  std::string description;
  put(description, PackTotals{.tokens = 0, .sentences = 0, .documents = 0, .words = uint64_t{1} << 60});
  put<uint32_t>(description, 0);
  put_string(description, "{}");
  const AtomicFile output(folder / "a.svp");
  ContainerWriter(output.file(), kPackKind).finish(description);
  CHECK_THROWS_WITH(Pack(output.file().duplicate("a.svp")), says("damaged"));
}

}  // namespace shardvec::test
