#include <algorithm>
#include <cerrno>
#include <future>

#include "core/random.hpp"
#include "kernels/instruction_set.hpp"
#include "shardvec/shardvec.hpp"
#include "support/testing.hpp"

namespace shardvec::test {
namespace {

// Four topics of four words each. A word's first letter is its topic.
std::vector<std::vector<std::string>> topic_sentences() {
  Random random(1);
  std::vector<std::vector<std::string>> sentences(3000);
  for (size_t line = 0; line < sentences.size(); ++line) {
    for (int word = 0; word < 8; ++word)
      sentences[line].push_back({static_cast<char>('a' + line % 4), static_cast<char>('a' + random.below(4))});
  }
  return sentences;
}

std::string topic_text() {
  std::string text;
  for (const auto& sentence : topic_sentences()) {
    for (const std::string& word : sentence) text += word + ' ';
    text += '\n';
  }
  return text;
}

struct Topics {
  Topics() {
    api::Packer packer(pack);
    packer.add_sentences(topic_sentences());
    packer.finish();
  }

  api::WordVectors train(api::Settings settings = {}, api::Monitor monitor = {}) const {
    return api::train(
        pack, {.dim = 12, .sample = 0, .threads = 1, .settings = std::move(settings), .monitor = std::move(monitor)});
  }

  TempFolder folder;
  Path pack = folder / "topics.svp";
};

bool same(const api::WordVectors& left, const api::WordVectors& right) {
  for (size_t row = 0; row < left.size(); ++row) {
    if (!std::ranges::equal(left.matrix().row(row), right.vector(left.word(row)))) return false;
  }
  return left.size() == right.size();
}

}  // namespace

TEST_CASE("the public interface packs, trains, saves, loads and queries") {
  const TempFolder folder;
  const api::PackSummary summary = api::pack({folder.write("a.txt", topic_text())}, folder / "a.svp");
  CHECK(summary.tokens == 24000);
  CHECK(summary.vocabulary == 16);

  uint64_t done = 0;
  const api::Monitor monitor = {.progress = [&](const api::Progress& now) { done = now.done; }};
  api::train(folder / "a.svp", {.dim = 12, .sample = 0, .epochs = 5, .threads = 1, .monitor = monitor})
      .save(folder / "a.vec");
  CHECK(done == 5 * summary.tokens);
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
  CHECK_THROWS_WITH(api::pack({folder / "a.txt"}, folder / "a.txt"), says("would replace the input"));
  CHECK_THROWS_WITH(api::pack({folder.write("b.txt", "b c")}, folder / "a.txt"), says("looks like a corpus"));
  CHECK_THROWS_WITH(vectors.save(folder / "a.svp"), says("would replace a pack"));
}

TEST_CASE("a caller's documents pack as a file of them does, and packs merge and join phrases") {
  const Topics topics;
  const TempFolder& folder = topics.folder;
  api::pack({folder.write("a.txt", topic_text())}, folder / "file.svp", {.settings = {{"tokenizer", "whitespace"}}});
  CHECK(api::word_counts(topics.pack) == api::word_counts(folder / "file.svp"));
  CHECK(api::merge({folder / "file.svp", topics.pack}, folder / "twice.svp").tokens == 48000);
  CHECK_THAT(api::describe(folder / "twice.svp", true), says("48000"));

  api::Packer packer(folder / "texts.svp");
  for (int batch = 0; batch < 50; ++batch)
    packer.add_texts(std::vector<std::string>{"New York, again. And " + std::to_string(batch), "a b c d e f g h"});
  CHECK_FALSE(std::filesystem::exists(folder / "texts.svp"));
  CHECK(packer.finish().documents == 100);
  CHECK(api::join_phrases(folder / "texts.svp", folder / "joined.svp", {{"threshold", 0.01}}).tokens < 650);
}

TEST_CASE("every setting has a name, and neither help nor errors name a flag") {
  for (const char* call : {"pack", "merge", "join_phrases", "train", "score", "align", "stability"}) {
    for (const api::SettingInfo& setting : api::settings_of(call))
      CHECK_THAT(setting.name + setting.help + setting.default_value, !says("--"));
  }
  const Topics topics;
  const api::WordVectors vectors = topics.train({{"model", "cbow"}, {"max_vocab", 9}, {"ns_exponent", 0.5}});
  CHECK(vectors.size() == 9);
  CHECK_THAT(vectors.report(), says(R"("model":"cbow")") && says(R"("ns_exponent":0.5)"));
  CHECK_THROWS_WITH(topics.train({{"min_count", 99999}}), says("lower min_count") && !says("--"));
  CHECK_THROWS_WITH(topics.train({{"windows", 3}}), says("window"));
  CHECK_THROWS_WITH(api::train(topics.pack, {.dim = 0}), says("dim is '0'") && !says("--"));
}

TEST_CASE("a member or a setting that was given overrules the preset, whatever its value") {
  const Topics topics;
  const api::Settings fast = {{"preset", "fast"}, {"center", false}};
  CHECK_THAT(api::train(topics.pack, {.dim = 4, .window = 5, .epochs = 5, .settings = fast}).report(),
             says(R"("window":5)") && says(R"("epochs":5)") && says(R"("center":false)"));
  CHECK_THAT(topics.train(fast).report(), says(R"("window":4)") && says(R"("epochs":6)"));
}

TEST_CASE("errors have types") {
  const Topics topics;
  CHECK_THROWS_AS(topics.train({{"dim", -1}}), UsageError);
  CHECK_THROWS_AS(topics.train().vector("zebra"), UnknownWord);
  int number = 0;
  try {
    api::WordVectors::load(topics.folder / "absent.bin");
  } catch (const FileError& error) {
    number = error.error_number();
  }
  CHECK(number == ENOENT);
}

TEST_CASE("a cancelled run resumes to the same vectors, and can be trained on") {
  const Topics topics;
  const api::Settings saving = {{"checkpoint", topics.folder / "state"}, {"preset", "classic"}};
  std::atomic<bool> cancel = false;
  const api::Monitor monitor = {.progress = [&](const api::Progress&) { cancel = true; }, .cancel = &cancel};
  CHECK_THROWS_AS(topics.train(saving, monitor), Stopped);
  const api::WordVectors resumed = topics.train(saving);
  CHECK_THAT(resumed.report(), says(R"("resumes":1)"));
  CHECK(same(resumed, topics.train({{"preset", "classic"}})));

  const api::WordVectors more =
      api::train(topics.folder.write("more.txt", "aa new\n"),
                 {.dim = 12, .sample = 0, .min_count = 1, .settings = {{"continue_from", topics.folder / "state"}}});
  CHECK(more.size() == 17);
  CHECK(std::ranges::equal(more.vector("dd"), resumed.vector("dd")));
}

TEST_CASE("counts and matrices are lent, and batches answer as single queries do") {
  const Topics topics;
  const api::WordVectors vectors = api::train(topics.pack, {.dim = 12, .sample = 0, .keep_context = true});
  CHECK(vectors.counts()[0] == api::word_counts(topics.pack)[0].second);
  CHECK(vectors.matrix().row(vectors.row("ba")).data() == vectors.vector("ba").data());
  CHECK(vectors.context().rows == 16);

  std::vector<std::string> words;
  for (size_t row = 0; row < vectors.size(); ++row) words.emplace_back(vectors.word(row));
  const auto similar = vectors.similar_to_each(words, 1);
  const auto nearest = vectors.nearest(vectors.matrix(), 1);
  for (size_t row = 0; row < words.size(); ++row) {
    CHECK(similar[row][0].word == vectors.similar(words[row])[0].word);
    CHECK(nearest[row][0].word == words[row]);
  }
  CHECK(same(api::WordVectors::from_rows(words, vectors.matrix()), vectors));
  words.back() = words.front();
  CHECK_THROWS_WITH(api::WordVectors::from_rows(words, vectors.matrix()), says("comes twice"));
}

TEST_CASE("runs are scored, aligned, averaged and compared") {
  const Topics topics;
  const std::array runs = {topics.train(), topics.train({{"seed", 2}})};
  const api::Scores scores = api::score(
      runs[0], {{"pairs", topics.folder.write("pairs.tsv", "aa\tab\t9\naa\tba\t1\nca\tcb\t9\nca\tda\t1\n")}});
  CHECK(scores.pairs.at(0).score == Approx(0.894).margin(0.001));
  CHECK(api::align(runs[0], runs[1]).mean_cosine > 0.95);
  CHECK(api::average(runs).similar("ca", 1)[0].word[0] == 'c');
  CHECK(api::stability(runs, {{"top", 3}}).overlap == 1);
}

TEST_CASE("a model whose vectors have collapsed says so") {
  const TempFolder folder;
  const Path corpus = write_pack(folder / "noise.svp", zipf_text(1, 4000, 10, 300));
  api::take_warnings();
  std::string heard;
  api::train(corpus, {.dim = 32,
                      .sample = 0,
                      .settings = {{"preset", "classic"}},
                      .monitor = {.warning = [&](std::string_view text) { heard += text; }}});
  CHECK_THAT(heard, says("collapsed") && says("raise epochs"));
  CHECK(api::take_warnings().empty());

  api::train(corpus, {.dim = 32, .sample = 0, .settings = {{"preset", "classic"}}});
  CHECK_THAT(api::take_warnings().at(0), says("collapsed"));
  CHECK(api::take_warnings().empty());
}

TEST_CASE("a call is refused while another trains with a different instruction set") {
  const Topics topics;
  const std::string best = available_instruction_sets().front();
  size_t refused = 0;
  const auto second_call = [&](const api::Progress& now) {
    if (now.done < now.total) return;
    CHECK_THAT(topics.train({{"instruction_set", "portable"}}).report(), says("portable"));
    if (best == "portable") return;
    CHECK_THROWS_WITH(topics.train(), says("another call is training with portable"));
    ++refused;
  };
  topics.train({{"instruction_set", "portable"}}, {.progress = second_call});
  CHECK((refused > 0) == (best != "portable"));
  CHECK(current_instruction_set() == best);
}

TEST_CASE("calls at once, each with replicas and a checkpoint, give what one gives alone") {
  const Topics topics;
  const auto ensemble = [&](const char* folder, unsigned replicas) {
    return topics.train({{"deterministic", true},
                         {"ensemble", 2},
                         {"epochs", 1},
                         {"threads", 4},
                         {"replicas", replicas},
                         {"checkpoint", topics.folder / folder},
                         {"checkpoint_every", "0.000001s"}});
  };
  auto other = std::async(std::launch::async, ensemble, "a", 2);
  const api::WordVectors vectors = ensemble("b", 2);
  CHECK(same(vectors, other.get()));
  CHECK(same(vectors, ensemble("c", 1)));

  // The first search makes the copy at length 1.
  auto search = std::async(std::launch::async, [&] { return vectors.similar("aa", 1)[0].word; });
  CHECK(vectors.similar("aa", 1)[0].word == search.get());
}

}  // namespace shardvec::test
