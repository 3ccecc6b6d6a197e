#include "core/random.hpp"
#include "shardvec/shardvec.hpp"
#include "support/testing.hpp"

namespace shardvec::test {

TEST_CASE("the public interface packs, trains, saves, loads and queries") {
  const TempFolder folder;
  Random random(1);
  std::string text;
  for (int line = 0; line < 3000; ++line) {
    for (int word = 0; word < 8; ++word)
      text += {static_cast<char>('A' + line % 4), static_cast<char>('a' + random.below(4)), ' '};
    text += '\n';
  }
  const api::PackSummary summary = api::pack({folder.write("a.txt", text)}, folder / "a.svp");
  CHECK(summary.tokens == 24000);
  CHECK(summary.vocabulary == 16);

  double done = 0;
  api::train(folder / "a.svp", {.dim = 12, .sample = 0, .threads = 1, .progress = [&](double share) { done = share; }})
      .save(folder / "a.vec");
  CHECK(done == 1);
  const auto vectors = api::WordVectors::load(folder / "a.vec");
  CHECK(vectors.size() == 16);
  CHECK(vectors.vector("aa").size() == 12);
  CHECK(vectors.contains(vectors.word(15)));
  for (const auto& [word, cosine] : vectors.similar("ba", 3)) {
    CHECK(word[0] == 'b');
    CHECK(cosine == Approx(vectors.cosine("ba", word)).epsilon(1e-4));
  }
  CHECK(vectors.similar("ba", 100).size() == 15);
  CHECK(vectors.analogy("aa", "ca", "ab", 1).at(0).word[0] == 'c');
  CHECK_THROWS_WITH(vectors.similar("zebra"), says("zebra"));
  CHECK_THROWS_WITH(api::train(folder / "a.svp", {.dim = 0}), says("--dim"));
  CHECK_THROWS_WITH(api::pack({folder / "a.txt"}, folder / "a.txt"), says("would replace the input"));
  CHECK_THROWS_WITH(api::pack({folder.write("b.txt", text)}, folder / "a.txt"), says("looks like a corpus"));
  CHECK_THROWS_WITH(vectors.save(folder / "a.svp"), says("would replace a pack"));
}

}  // namespace shardvec::test
