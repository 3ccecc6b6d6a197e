#include "train/planner.hpp"

#include <map>

#include "support/testing.hpp"

namespace shardvec::test {
namespace {

using Pairs = std::map<std::pair<std::string, std::string>, double>;

struct Planned {
  // (context, centre), and how often it was trained.
  Pairs pairs;
  uint64_t examples = 0;
  uint64_t tokens = 0;
};

Planned plan_all(const std::string& text, ModelSettings settings, size_t batch_words = 1000,
                 const Vocabulary* keep = nullptr) {
  settings.sample = 0;
  settings.epochs = 1;
  const TempFolder folder;
  const Pack pack(write_pack(folder / "a.svp", text));
  const Lexicon lexicon = choose_words(pack, {.min_count = settings.min_count, .keep = keep});
  const Task task(pack, lexicon, settings);
  Planner planner(task, IoMode::mmap);
  Planned planned;
  for (uint64_t position = 0; position < task.schedule.positions(); ++position) {
    planned.tokens += planner.load(position);
    while (planner.done() < planner.size()) {
      const Plan plan = planner.plan(planner.done() + batch_words);
      for (const Example& example : plan.examples) {
        ++planned.examples;
        const auto outputs = plan.rows[kOutputSide].subspan(example.first_output, example.output_count);
        const uint32_t centre = plan.rows[kInputSide][example.centre];
        if (task.thins() && outputs.size() % kWindowOutputs != 0) FAIL("a thinned example does not fill its tiles");
        if (outputs[0] != centre || (!task.thins() && std::ranges::count(outputs, centre) != 1))
          FAIL("the centre is not the one positive");
        for (uint32_t input = example.first_input; input < example.last_input; ++input) {
          if (input != example.centre)
            ++planned.pairs[{std::string(lexicon.words.word(plan.rows[kInputSide][input])),
                             std::string(lexicon.words.word(outputs[0]))}];
        }
      }
    }
  }
  return planned;
}

std::string repeated(std::string_view text, int times) {
  std::string all;
  while (times-- > 0) all += text;
  return all;
}

}  // namespace

TEST_CASE("no window spans sentences, and a batch's edge loses no pair") {
  const size_t batch_words = GENERATE(1U, 2U, 1000U);
  ModelSettings settings;
  settings.min_count = 1;
  settings.fixed_window = true;
  settings.window = 1;
  const Pairs wanted = {{{"a", "b"}, 1}, {{"b", "a"}, 1}, {{"b", "c"}, 1}, {{"c", "b"}, 1},
                        {{"d", "e"}, 1}, {{"e", "d"}, 1}, {{"g", "h"}, 1}, {{"h", "g"}, 1}};
  CHECK(plan_all("a b c | d e\nf\ng h\n", settings, batch_words).pairs == wanted);
}

TEST_CASE("windows are made after rare words are removed, unless those are kept") {
  ModelSettings settings;
  settings.min_count = 2;
  settings.window = 1;
  const std::string text = "a x y b\na z b\n";
  const Planned planned = plan_all(text, settings);
  CHECK(planned.pairs == Pairs{{{"a", "b"}, 2}, {{"b", "a"}, 2}});
  CHECK(planned.tokens == 4);

  Vocabulary keep;
  keep.add("y");
  CHECK(plan_all(text, settings, 1000, &keep).pairs ==
        Pairs{{{"a", "b"}, 1}, {{"b", "a"}, 1}, {{"a", "y"}, 1}, {{"y", "a"}, 1}, {{"y", "b"}, 1}, {{"b", "y"}, 1}});
}

TEST_CASE("the radius is uniform from 1 to the window") {
  ModelSettings settings;
  settings.window = 4;
  settings.negatives_per = GENERATE(NegativesPer::window, NegativesPer::pair);
  Planned planned = plan_all(repeated("o p q r s t\n", 8000), settings);
  CHECK(planned.pairs[{"p", "o"}] == 8000);
  CHECK(planned.pairs[{"q", "o"}] == Approx(6000).margin(200));
  CHECK(planned.pairs[{"r", "o"}] == Approx(4000).margin(200));
  CHECK(planned.pairs[{"s", "o"}] == Approx(2000).margin(200));
  CHECK(planned.pairs[{"t", "o"}] == 0);
  double pairs = 0;
  for (const auto& entry : planned.pairs) pairs += entry.second;
  CHECK(static_cast<double>(planned.examples) == (settings.negatives_per == NegativesPer::pair ? pairs : 48000));
}

TEST_CASE("a bootstrap trains whole documents as often as they were drawn, across blocks") {
  constexpr size_t kDocuments = 12;
  std::string text;
  for (size_t document = 0; document < kDocuments; ++document) {
    const std::string sentence = "a" + std::to_string(document) + " b";
    text += repeated(sentence + " | ", 1999) + sentence + '\n';
  }
  ModelSettings settings;
  settings.bootstrap = true;
  settings.seed = GENERATE(1U, 2U);
  std::vector<uint32_t> copies(kDocuments);
  Bootstrap(kDocuments, settings.seed).copies(0, copies);
  Planned planned = plan_all(text, settings);
  for (size_t document = 0; document < kDocuments; ++document)
    CHECK(planned.pairs[{"a" + std::to_string(document), "b"}] == 2000 * copies[document]);
  CHECK(planned.tokens == kDocuments * 4000);
}

}  // namespace shardvec::test
