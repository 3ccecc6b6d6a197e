#include <algorithm>
#include <cmath>

#include "core/random.hpp"
#include "shardvec/shardvec.hpp"
#include "support/testing.hpp"

namespace shardvec::test {
namespace {

constexpr size_t kWordsOnArc = 40;

// Word i lies at i / 39 of the way round a half circle. The last word lies at `last_angle`.
api::WordVectors words_on_arc(uint64_t seed, double last_angle = 3.14159) {
  Random random(seed);
  std::vector<std::string> words;
  std::vector<float> values;
  for (size_t word = 0; word < kWordsOnArc; ++word) {
    const double place = word + 1 == kWordsOnArc ? last_angle : 3.14159 * static_cast<double>(word) / (kWordsOnArc - 1);
    const double angle = place + 0.02 * random.uniform();
    words.push_back("w" + std::to_string(word));
    values.insert(values.end(), {static_cast<float>(std::cos(angle)), static_cast<float>(std::sin(angle))});
  }
  return api::WordVectors::from_rows(words, {values.data(), kWordsOnArc, 2, 2});
}

}  // namespace

TEST_CASE("items get vectors and places in memory") {
  const std::vector runs = {words_on_arc(1), words_on_arc(2)};
  const std::vector<std::string> items = {"W0", "w0 w20", "yak"};
  const api::Embedding embedding = api::embed(runs[0], items);
  CHECK(embedding.items[1].source == "words");
  CHECK(std::abs(embedding.items[1].vector[0] - 0.69) < 0.02);
  CHECK(embedding.items[2].vector.empty());

  const api::AxisPlaces places = api::axis(runs, {{"w0", "w39"}}, items, {{"spread", "seeds"}});
  CHECK(places.items[0].second.mean > 0.99);
  CHECK(places.items[0].second.runs.size() == 2);
  CHECK(std::isnan(places.items[0].second.high));
  CHECK(std::isnan(places.items[2].second.mean));
  const api::MethodsText methods = api::methods({places.forms.json});
  CHECK(methods.paragraph.find("2 seeds") != std::string::npos);
  CHECK(methods.bibtex.starts_with("@article{kozlowski2019"));
}

TEST_CASE("ratings in memory are predicted") {
  const std::vector runs = {words_on_arc(1)};
  api::RatedItems ratings{{}, {{"height", {}}}};
  for (size_t word = 1; word < kWordsOnArc; ++word) {
    ratings.items.emplace_back(runs[0].word(word));
    ratings.targets[0].second.push_back(word == 5 ? std::nan("") : 3 + runs[0].matrix().row(word)[0]);
  }
  const api::PredictedTarget target = api::predict(runs, ratings, std::vector<std::string>{"w0"}).targets[0];
  CHECK(target.r.mean > 0.999);
  CHECK(target.missing == 1);
  CHECK(std::abs(target.predictions[0].mean - 4) < 0.01);
  const auto rivals = api::compare_on_ratings({{"a", runs}, {"b", {words_on_arc(2, 0)}}}, ratings);
  CHECK(rivals.differences[0].difference < 0);
  ratings.items.pop_back();
  CHECK_THROWS_AS(api::predict(runs, ratings), UsageError);
}

TEST_CASE("choices in memory are predicted, and models are compared on them") {
  const std::vector runs = {words_on_arc(1)};
  api::Trials trials{{{"left", {}}, {"right", {}}}};
  for (size_t left = 0; left < kWordsOnArc; ++left) {
    for (size_t right = left % 3; right < left; right += 3) {
      trials.options[0].items.emplace_back(runs[0].word(left));
      trials.options[1].items.emplace_back(runs[0].word(right));
      trials.chosen.emplace_back("2");
    }
  }
  const api::Trials fresh{{{"left", {"w3", "yak"}}, {"right", {"w30", "w1"}}}};
  const api::ChoicePredictions found = api::predict_choices(runs, trials, fresh);
  CHECK(found.new_trials.trials == trials.chosen.size());
  CHECK(found.new_items.accuracy.mean > 0.95);
  CHECK(found.new_items.chance == 0.5);
  CHECK(found.utilities.size() == kWordsOnArc);
  CHECK(found.probabilities[0][0].mean > 0.99);
  CHECK(std::isnan(found.probabilities[1][0].mean));

  const auto differences = api::compare_on_choices({{"a", runs}, {"b", {words_on_arc(2, 0)}}}, trials).differences;
  CHECK(differences.size() == 4);
  CHECK(differences[0].difference < 0);
  CHECK_THROWS_AS(api::compare_on_choices({{"a", runs}, {"a", runs}}, trials), UsageError);
  CHECK_THROWS_AS(api::predict_choices(runs, trials, {}, {{"subject", "who"}}), UsageError);
  trials.chosen.pop_back();
  CHECK_THROWS_AS(api::predict_choices(runs, trials), UsageError);
}

TEST_CASE("association and drift are measured in memory") {
  const std::vector early = {words_on_arc(1), words_on_arc(2)};
  const api::AssociationTest test =
      api::associate(early, {{"x", {"w1", "w2", "w3"}}, {"y", {"w30", "w31", "w32"}}}, {{"a", {"w0"}}, {"b", {"w39"}}});
  CHECK(test.effect_size.mean > 1.8);
  CHECK(std::abs(test.p.mean - 1.0 / 20) < 1e-12);

  const api::Changes changes = api::drift({{"early", early}, {"late", {words_on_arc(3, 1), words_on_arc(4, 1)}}});
  CHECK(changes.words.size() == kWordsOnArc);
  CHECK(std::ranges::max(changes.words, {}, [](const auto& word) { return word.change.mean; }).word == "w39");
  CHECK_THROWS_AS(api::drift({{"early", early}}), UsageError);
}

TEST_CASE("drift can be cancelled at each of its stages") {
  const std::string stage = GENERATE("measuring", "aligning", "ranking");
  std::atomic<bool> cancelled = false;
  const api::Monitor monitor{
      [&](const api::Progress& news) { cancelled = cancelled || news.stage == stage; }, {}, &cancelled};
  CHECK_THROWS_AS(api::drift({{"early", {words_on_arc(1)}}, {"late", {words_on_arc(2)}}}, {}, {}, monitor), Stopped);
}

}  // namespace shardvec::test
