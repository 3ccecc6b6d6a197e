#include <cmath>
#include <cstring>

#include "core/random.hpp"
#include "model/checkpoint.hpp"
#include "support/testing.hpp"

namespace shardvec::test {
namespace {

bool equal(const Table& left, const Table& right) {
  return std::ranges::equal(std::span(left.buffer().data(), left.buffer().size()),
                            std::span(right.buffer().data(), right.buffer().size()));
}

Vocabulary numbered_words(uint32_t count) {
  Vocabulary words;
  for (uint32_t row = 0; row < count; ++row) words.add("w" + std::to_string(row), (uint64_t{1} << 40) - row);
  return words;
}

RunRecord some_record(const ModelSettings& settings) {
  return {identity_of(settings), 100, 1, {40, {{1.5, 2, 3, uint64_t{1} << 35}}}, 12.5, 2};
}

}  // namespace

TEST_CASE("starting weights are uniform within half over dim, whatever the threads") {
  ModelSettings settings;
  settings.dim = 25;
  const Model model = starting_model(settings, 9000, {}, 1);
  CHECK(equal(model[kInputSide], starting_model(settings, 9000, {}, 12)[kInputSide]));
  CHECK(equal(model[kOutputSide], Table(9000, 25)));
  double sum = 0;
  double squares = 0;
  double largest = 0;
  for (const float value : std::span(model[kInputSide].row(0), model[kInputSide].buffer().size() / sizeof(float))) {
    sum += value;
    squares += value * value;
    largest = std::max<double>(largest, std::abs(value));
  }
  CHECK(sum / (9000 * 25) == Approx(0).margin(1e-4));
  CHECK(squares / (9000 * 25) == Approx(0.04 * 0.04 / 12).epsilon(0.01));
  CHECK(largest == Approx(0.02).epsilon(1e-3));
}

TEST_CASE("offsets hold past 2^31 values") {
  // Pages that are never touched cost nothing.
  const Table table(2'200'000'000 / 16, 16);
  table.row(table.rows() - 1)[15] = 0.5F;
  CHECK(table.row(0)[2'199'999'999] == 0.5F);
  CHECK(model_bytes({}, 10'000'000) == 24'320'000'000);
}

TEST_CASE("a checkpoint round-trips") {
  const TempFolder folder;
  Random random(GENERATE(1U, 2U, 3U, 4U));
  ModelSettings settings;
  settings.dim = 1 + random.below(400);
  settings.hierarchical_softmax = random.below(2) == 1;
  const Vocabulary words = numbered_words(1 + random.below(6000));
  const Model model = starting_model(settings, words.size(), {}, 1);
  std::fill_n(model[kOutputSide].row(words.size() - 1), settings.dim, 3.0F);
  Matrix sum(words.size(), settings.dim);
  sum.row(words.size() - 1).back() = 7;
  save_checkpoint(folder / "c", some_record(settings), words, model, sum, 3);

  const Checkpoint checkpoint(folder / "c");
  CHECK(checkpoint.words() == words);
  for (const Side side : kSides) CHECK(equal(checkpoint.load(kSides, 3)[side], model[side]));
  CHECK(checkpoint.load_sum().row(words.size() - 1).back() == 7);
  CHECK(checkpoint.record().share_done(checkpoint.record().state.position) == 1.4);
  CHECK(checkpoint.record().state.total().tokens == uint64_t{1} << 35);
  CHECK(checkpoint.record().identity == identity_of(settings));
}

TEST_CASE("any flipped byte and any cut of a checkpoint is detected") {
  const TempFolder folder;
  ModelSettings settings;
  settings.dim = 2;
  save_checkpoint(folder / "c", some_record(settings), numbered_words(3), starting_model(settings, 3, {}, 1),
                  Matrix(3, 2));
  const std::string bytes = read_whole_file(folder / "c");
  for (size_t at = 0; at < bytes.size(); ++at) {
    std::string flipped = bytes;
    flipped[at] ^= static_cast<char>(1 << at % 8);
    CHECK_THROWS_WITH(Checkpoint(folder.write("d", flipped)).verify(), says("damaged"));
    CHECK_THROWS_WITH(Checkpoint(folder.write("d", bytes.substr(0, at))), says(at == 0 ? "empty" : "truncated"));
  }
}

}  // namespace shardvec::test
