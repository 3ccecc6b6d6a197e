#include <cmath>

#include "shardvec/shardvec.hpp"
#include "support/testing.hpp"

namespace shardvec::test {

TEST_CASE("a caller's documents keep their fields, and are compared and scored") {
  const TempFolder folder;
  const Path corpus = folder / "a.svp";
  const api::PackOptions options = {.settings = {{"keep_field", std::vector<std::string>{"side", "who"}}}};
  std::vector<std::string> texts = {""};
  std::vector<std::vector<std::string>> fields = {{"", "nobody"}};
  for (int number = 0; number < 60; ++number) {
    texts.emplace_back(number % 2 == 0 ? "tax burden" : "tax fair");
    fields.push_back({number % 2 == 0 ? "right" : "left", std::to_string(number % 20)});
  }
  CHECK_THROWS_WITH(api::Packer(corpus, options).add_texts(texts), says("keep_field"));
  api::Packer packer(corpus, options);
  packer.add_texts(texts, fields);
  packer.finish();
  CHECK(api::word_counts(corpus, 1, {"side=left"}) == decltype(api::word_counts(corpus)){{"fair", 30}, {"tax", 30}});

  const std::vector<std::string> words = {"tax", "burden", "fair"};
  const std::vector<float> values = {0, 1, -1, 0, 1, 0};
  const std::vector runs = {api::WordVectors::from_rows(words, {values.data(), 3, 2, 2})};
  const api::Comparison found = api::compare(runs[0], words, {{"corpus", corpus}, {"by", "side"}});
  CHECK(found.independent == "20 values of 'who'");
  CHECK(found.items[0].p < 0.001);
  CHECK(found.items[0].groups[0].nearest[0] == "fair");
  CHECK(std::isnan(found.items[1].p));

  const api::DocumentScores places = api::axis_documents(runs, {{"fair", "burden"}}, {{"corpus", corpus}});
  REQUIRE(places.values.size() == 2 * texts.size());
  CHECK(places.fields[1].second[0] == "nobody");
  CHECK(std::isnan(places.values[0]));
  CHECK(places.values[2] < 0);
  CHECK(places.values[4] > 0);
  const api::DocumentScores vectors = api::embed_documents(runs, {{"corpus", corpus}, {"where", "who=3"}});
  CHECK(vectors.documents == std::vector<uint64_t>{5, 25, 45});
  CHECK(vectors.figures == std::vector<std::string>{"d1", "d2"});
}

}  // namespace shardvec::test
