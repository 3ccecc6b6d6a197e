#include "core/bytes.hpp"
#include "core/error.hpp"
#include "core/parallel.hpp"
#include "core/random.hpp"
#include "core/text.hpp"
#include "files/atomic_file.hpp"
#include "files/claim.hpp"
#include "files/guard.hpp"
#include "support/testing.hpp"

namespace shardvec::test {

TEST_CASE("an output is replaced only by a commit") {
  const TempFolder folder;
  const Path path = folder.write("out", "old");
  AtomicFile(path).write("lost");
  CHECK(read_whole_file(path) == "old");
  CHECK(names_in(folder / "") == std::vector<std::string>{"out"});
  folder.write("out.partial", "somebody's own");
  write_whole_file(path, "new");
  CHECK(read_whole_file(path) == "new");
  CHECK(read_whole_file(folder / "out.partial") == "somebody's own");
  CHECK(names_in(folder / "").size() == 2);
}

TEST_CASE("a second writer is refused, and does the first no harm") {
  const TempFolder folder;
  AtomicFile first(folder / "out");
  first.write("first");
  CHECK_THROWS_WITH(AtomicFile(folder / "out"), says("already being written"));
  first.commit();
  CHECK(read_whole_file(folder / "out") == "first");
}

TEST_CASE("an output keeps its link and its permissions") {
  namespace fs = std::filesystem;
  const TempFolder folder;
  const fs::perms own = fs::perms::owner_read | fs::perms::owner_write;
  fs::permissions(folder.write("target", "old"), own);
  fs::create_symlink("target", folder / "link");
  write_whole_file(folder / "link", "new");
  CHECK(is_symlink(folder / "link"));
  CHECK(read_whole_file(folder / "target") == "new");
  CHECK(status(folder / "target").permissions() == own);
  CHECK_THROWS_AS(guard_outputs(std::vector{folder / "link"}, std::vector{(folder / "target").string()}), UsageError);
}

TEST_CASE("varints round-trip, and a cut one is damage") {
  Random random(1);
  for (unsigned shift = 0; shift < 64; ++shift) {
    const uint64_t value = random.next() >> shift;
    std::string bytes;
    put_varint(bytes, value);
    CHECK(ByteReader(bytes, "f").get_varint() == value);
    bytes.pop_back();
    CHECK_THROWS_WITH(ByteReader(bytes, "f").get_varint(), says("f: the file is damaged"));
  }
}

TEST_CASE("sizes and times are read as people and Slurm write them") {
  CHECK(parse_bytes("2G") == uint64_t{2} << 30);
  CHECK(parse_bytes("1.5 mib") == uint64_t{3} << 19);
  CHECK(parse_bytes("100") == 100U);
  for (const char* wrong : {"", "G", "-1G", "2X", "nan", "99999999T"}) CHECK_FALSE(parse_bytes(wrong));
  const std::vector<std::pair<const char*, double>> times = {{"90s", 90},    {"1.5h", 5400},       {"10m", 600},
                                                             {"10:30", 630}, {"2d", 172800},       {"1:00:05", 3605},
                                                             {"1-2", 93600}, {"1-00:01:01", 86461}};
  for (const auto& [text, seconds] : times) CHECK(parse_seconds(text) == seconds);
  for (const char* wrong : {"", "10", "5x", "1:2:3:4", "1:", "UNLIMITED"}) CHECK_FALSE(parse_seconds(wrong));
}

TEST_CASE("a near miss is suggested, and a far one is not") {
  const std::vector<std::string> names = {"threads", "epochs", "dim"};
  CHECK(nearest_spelling("thraeds", names) == "threads");
  CHECK(nearest_spelling("dimensions", names) == "dim");
  CHECK_FALSE(nearest_spelling("banana", names));
}

TEST_CASE("an exception leaves a parallel loop") {
  CHECK_THROWS_WITH(parallel_for(100, 4, [](size_t index) { index == 50 ? fail("at fifty") : void(); }), "at fifty");
}

}  // namespace shardvec::test
