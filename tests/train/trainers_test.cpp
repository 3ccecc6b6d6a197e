#include <cstring>

#include "exchange/transport.hpp"
#include "support/testing.hpp"
#include "train/trainer.hpp"

namespace shardvec::test {
namespace {

struct SmallJob {
  explicit SmallJob(uint32_t distinct_words)
      : pack(write_pack(folder / "text.svp", zipf_text(1, 5000, 10, distinct_words))),
        lexicon(choose_words(pack, {.min_count = 1})) {
    settings.dim = 8;
    settings.epochs = 2;
    settings.window = 2;
  }

  // Pauses whenever it can, if asked to.
  std::string train(unsigned threads, bool pauses, Transport& transport, uint64_t& tokens) const {
    RunSettings run;
    run.threads = threads;
    run.hot_rows = 40;
    const Task task(pack, lexicon, settings);
    const Model model = starting_model(settings, lexicon.words.size(), {}, 1);
    const std::unique_ptr<Trainer> trainer = make_trainer(task, model, run, transport);
    TrainState state{.epochs = std::vector<Tally>(settings.epochs)};
    while (state.position < task.schedule.positions()) trainer->run(state, {.should_pause = [=] { return pauses; }});
    tokens = state.total().tokens;
    return {reinterpret_cast<const char*>(model[kInputSide].row(0)), model[kInputSide].buffer().size()};
  }

  TempFolder folder;
  Pack pack;
  Lexicon lexicon;
  ModelSettings settings;
};

}  // namespace

TEST_CASE("lock-free threads train every token once, however often they pause") {
  const SmallJob job(5000);
  uint64_t tokens = 0;
  job.train(GENERATE(1U, 3U, 40U), GENERATE(false, true), single_rank(), tokens);
  CHECK(tokens == 2 * job.lexicon.tokens);
}

TEST_CASE("deterministic workers give the same weights on any threads, however often they pause") {
  SmallJob job(5000);
  job.settings.deterministic = true;
  const RoundShape shape = shape_of_rounds(Task(job.pack, job.lexicon, job.settings));
  REQUIRE((shape.workers == 8 && shape.held_rows >= 64 && shape.held_rounds > 1));
  uint64_t tokens = 0;
  const std::string alone = job.train(1, false, single_rank(), tokens);
  CHECK((job.train(GENERATE(2U, 11U), GENERATE(false, true), single_rank(), tokens) == alone));
  CHECK(tokens == 2 * job.lexicon.tokens);
}

TEST_CASE("a small vocabulary gets shorter rounds, and then fewer workers") {
  const auto shape_for = [](uint32_t distinct_words, uint32_t window) {
    SmallJob job(distinct_words);
    job.settings.window = window;
    job.settings.sample = 1e-3;
    return shape_of_rounds(Task(job.pack, job.lexicon, job.settings));
  };
  const RoundShape large = shape_for(20'000, 1);
  const RoundShape middling = shape_for(1000, 5);
  CHECK(large.workers == 8);
  CHECK(middling.workers > 1);
  CHECK(middling.words < large.words);
  CHECK(shape_for(50, 20).workers == 1);
}

TEST_CASE("replicas of unequal teams train every token once, and end equal") {
  const SmallJob job(5000);
  const bool pauses = GENERATE(false, true);
  std::array<std::string, 3> weights;
  std::array<uint64_t, 3> tokens{};
  run_ranks_as_threads(3, [&](Transport& transport) {
    const unsigned rank = transport.rank();
    weights[rank] = job.train(rank + 1, pauses, transport, tokens[rank]);
  });
  for (unsigned rank = 0; rank < 3; ++rank) {
    CHECK((weights[rank] == weights[0]));
    CHECK(tokens[rank] == 2 * job.lexicon.tokens);
  }
}

}  // namespace shardvec::test
