#include <algorithm>

#include "exchange/transport.hpp"
#include "model/checkpoint.hpp"
#include "support/testing.hpp"
#include "train/trainer.hpp"

namespace shardvec::test {
namespace {

// Each word is its own row, and with `shares` half that and half one of three more.
Composition own_rows(uint32_t words, bool shares) {
  Composition composition;
  for (uint32_t word = 0; word < words; ++word) {
    composition.add_word(shares ? std::vector<Composition::Part>{{word, 0.5F}, {words + word % 3, 0.5F}}
                                : std::vector<Composition::Part>{{word, 1}});
  }
  return composition;
}

struct ComposedRun {
  TempFolder folder;
  Pack pack{write_pack(folder / "a.svp", zipf_text(1, 3000, 12, 300))};
  Lexicon lexicon = choose_words(pack, {});
  ModelSettings settings{.dim = 20, .sample = 0, .epochs = 2};

  Model train(const Composition& composition, unsigned threads, TrainState& state, Transport& transport) const {
    const Task task(pack, lexicon, settings, composition);
    Model model = starting_model(settings, composition, {}, 1);
    const RunSettings run{.threads = threads, .hot_rows = threads > 1 ? 16 : 0};
    state = {.epochs = std::vector<Tally>(settings.epochs)};
    make_trainer(task, model, run, transport)->run(state, {});
    return model;
  }
};

}  // namespace

TEST_CASE("words made of one row each learn as plain words do") {
  ComposedRun run;
  run.settings.architecture = GENERATE(Architecture::skipgram, Architecture::cbow);
  run.settings.negatives_per = GENERATE(NegativesPer::window, NegativesPer::pair);
  TrainState plain;
  TrainState composed;
  run.train(run.lexicon.words.size(), 1, plain, single_rank());
  run.train(own_rows(run.lexicon.words.size(), false), 1, composed, single_rank());
  CHECK(composed.epochs[0].mean_loss() == Approx(plain.epochs[0].mean_loss()).epsilon(0.01));
  CHECK(composed.total().dot_products == plain.total().dot_products);
}

TEST_CASE("a quiet row takes every change of its words, and a busy one only some") {
  constexpr size_t kDim = 16;
  Composition composition;
  composition.add_word(std::vector<Composition::Part>{{0, 0.5F}, {2, 0.25F}, {3, 0.25F}});
  composition.add_word(std::vector<Composition::Part>{{1, 0.5F}, {3, 0.5F}});
  // The last row has 16 times the uses from which a row is busy.
  const std::vector<uint8_t> chances = chances_of_change(composition, std::array{1000.0, 15'000.0});
  REQUIRE(chances == std::vector<uint8_t>{255, 255, 255, 63});

  const Model model{{Table(4, kDim), Table(), Table()}, composition};
  ComposedInputs inputs(model, chances, 1);
  const std::array examples = {Example{0, 1, 0, 0, 0, 0}};
  constexpr uint32_t kRounds = 4000;
  for (uint32_t round = 0; round < kRounds; ++round) {
    std::vector<Row> rows;
    for (const uint32_t row : inputs.expand(std::array{0U}, Random(round))) rows.push_back(model[kInputSide].row(row));
    inputs.train({.examples = examples, .inputs = rows, .outputs = {}, .dim = kDim},
                 [](const Batch& batch) { return double{++batch.inputs[0][0]}; });
  }
  const auto moved = [&](size_t row) { return model[kInputSide].row(row)[0] / kRounds; };
  CHECK(moved(0) == Approx(1).epsilon(0.01));
  CHECK(moved(1) == 0);
  CHECK(moved(2) == Approx(1).epsilon(0.01));
  CHECK(moved(3) == Approx(0.25).epsilon(0.15));
}

TEST_CASE("words made of rows train deterministically, on replicas, and through a checkpoint") {
  ComposedRun run;
  const uint32_t words = run.lexicon.words.size();
  const Composition composition = own_rows(words, true);
  const auto values = [](Model model) {
    const Matrix vectors = model.take_vectors();
    return std::vector(vectors.data(), vectors.data() + vectors.rows() * vectors.stride());
  };
  std::array<TrainState, 2> states;
  std::array<Model, 2> replicas;
  run_ranks_as_threads(2, [&](Transport& transport) {
    replicas[transport.rank()] = run.train(composition, 2, states[transport.rank()], transport);
  });
  CHECK(states[0].total().tokens == 2 * run.lexicon.tokens);
  CHECK(std::abs(replicas[0][kInputSide].row(words)[0]) > 0.025);
  CHECK(replicas[0][kInputSide].row(words)[0] == replicas[1][kInputSide].row(words)[0]);

  run.settings.deterministic = true;
  save_checkpoint(run.folder / "c", {.identity = {}, .positions = 1, .state = {}}, run.lexicon.words,
                  run.train(composition, 1, states[0], single_rank()), {});
  Model loaded = Checkpoint(run.folder / "c").load(kSides);
  CHECK(loaded.composition == composition);
  const float expected = (loaded[kInputSide].row(0)[0] + loaded[kInputSide].row(words)[0]) / 2;
  const std::vector<float> saved = values(std::move(loaded));
  CHECK(saved[0] == Approx(expected));
  CHECK(saved == values(run.train(composition, 3, states[1], single_rank())));
}

}  // namespace shardvec::test
