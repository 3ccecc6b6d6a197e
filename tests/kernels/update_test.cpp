#include "kernels/update.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "core/matrix.hpp"
#include "core/random.hpp"
#include "kernels/instruction_set.hpp"
#include "kernels/row_sweeps.hpp"
#include "kernels/thinning.hpp"
#include "support/testing.hpp"

namespace shardvec::test {
namespace {

using Kernel = double (*)(const Batch&);

template <class Check>
void for_each_instruction_set(Check check) {
  for (const std::string& name : available_instruction_sets()) {
    INFO(name);
    use_instruction_set(name);
    check();
  }
  use_instruction_set(available_instruction_sets().front());
}

// bfloat16 keeps eight bits of each factor.
double tolerance(double in_floats) { return uses_bfloat16() ? std::max(in_floats, 2e-2) : in_floats; }

enum class Kind { skipgram, cbow, weighted };

// Rows, and examples over them. A quarter of the rows are inputs, the next outputs, and the rest position weights.
class Problem {
 public:
  Problem(size_t dim, uint32_t rows_each) : rows(size_t{4} * rows_each, dim), rows_each_(rows_each), scratch_(2, dim) {
    for (size_t row = 0; row < rows.rows(); ++row) {
      for (float& value : rows.row(row))
        value = static_cast<float>((random_.uniform() - 0.5) * 4 / std::pow(dim, 0.25));
    }
  }

  // With `repeats`, a row may come more than once.
  void add_example(uint32_t inputs, uint32_t outputs, bool repeats) {
    const auto first = static_cast<uint32_t>(inputs_.size());
    examples_.push_back({first, first + inputs + 1, first + random_.below(inputs + 1),
                         static_cast<uint32_t>(outputs_.size()), outputs, random_.next()});
    for (uint32_t index = 0; index <= inputs; ++index) inputs_.push_back(repeats ? random_.below(rows_each_) : index);
    for (uint32_t index = 0; index < outputs; ++index)
      outputs_.push_back(rows_each_ + (repeats ? random_.below(rows_each_) : index));
  }

  // Each example then has one right answer, as thinning needs.
  void thin() {
    for (Example& example : examples_) example.labels = example.fresh = 1;
    is_thinned_ = true;
  }

  uint32_t first_centre() const { return inputs_[examples_.front().centre]; }

  struct Outcome {
    double loss;
    std::vector<float> changes;
  };

  // Trains a copy of the rows.
  Outcome train(Kernel kernel, float rate, Kind kind, float decay = 0) {
    Matrix copy(rows.rows(), rows.dim());
    for_each_value([&](size_t row, size_t d, float value) { copy.row(row)[d] = value; });
    const auto bind = [&](std::vector<uint32_t> numbers, size_t padding) {
      numbers.resize(numbers.size() + padding);
      std::vector<Row> bound;
      for (const uint32_t row : numbers) bound.push_back(copy.row(row).data());
      return bound;
    };
    const std::vector<Row> inputs = bind(inputs_, 0);
    const std::vector<Row> outputs = bind(outputs_, kOutputPadding);
    std::vector<uint32_t> offsets(kind == Kind::weighted ? 2 * rows_each_ : 0);
    std::iota(offsets.begin(), offsets.end(), 2 * rows_each_);
    const std::vector<Row> positions = bind(offsets, 0);
    const std::vector<float> decays(decay > 0 ? inputs.size() : 0, decay);
    Thinning thinning(rows.dim(), 1.5F);
    Outcome outcome{kernel({examples_, inputs, outputs, rows.dim(), rate, kind != Kind::skipgram, 7, scratch_.data(),
                            positions, decays, is_thinned_ ? &thinning : nullptr}),
                    {}};
    for_each_value([&](size_t row, size_t d, float value) { outcome.changes.push_back(copy.row(row)[d] - value); });
    return outcome;
  }

  template <class Visit>
  void for_each_value(Visit visit) {
    for (size_t row = 0; row < rows.rows(); ++row) {
      for (size_t d = 0; d < rows.dim(); ++d) visit(row, d, rows.row(row)[d]);
    }
  }

  Matrix rows;

 private:
  uint32_t rows_each_;
  Matrix scratch_;
  Random random_{1};
  bool is_thinned_ = false;
  std::vector<Example> examples_;
  std::vector<uint32_t> inputs_;
  std::vector<uint32_t> outputs_;
};

double relative_error(const std::vector<float>& found, const std::vector<float>& wanted) {
  double error = 0;
  double size = 0;
  for (size_t at = 0; at < wanted.size(); ++at) {
    error += std::pow(found[at] - wanted[at], 2);
    size += std::pow(wanted[at], 2);
  }
  return std::sqrt(error / size);
}

}  // namespace

TEST_CASE("a step is the loss's gradient, by finite differences") {
  const Kernel kernel = GENERATE(update, update_reference);
  // Differences of a rounded loss are too coarse.
  const std::vector<std::string>& names = available_instruction_sets();
  use_instruction_set(*std::ranges::find_if(names, [](const std::string& name) { return !name.ends_with("bf16"); }));
  const Kind kind = GENERATE(Kind::skipgram, Kind::cbow, Kind::weighted);
  constexpr float kRate = 1e-3F;
  constexpr float kNudge = 1e-2F;
  constexpr uint32_t kInputs = 3;
  Problem problem(5, 7);
  problem.add_example(kInputs, 7, false);
  std::vector<float> wanted;
  problem.for_each_value([&](size_t row, size_t d, float value) {
    const auto loss_at = [&](float nudged) {
      problem.rows.row(row)[d] = nudged;
      return problem.train(kernel, 0, kind).loss;
    };
    const double slope = (loss_at(value + kNudge) - loss_at(value - kNudge)) / (2 * kNudge);
    problem.rows.row(row)[d] = value;
    // CBOW gives each input the mean's whole change, not its share.
    wanted.push_back(static_cast<float>(-kRate * slope * (row >= 14 ? kPositionRate : 1) *
                                        (kind != Kind::skipgram && row / 7 != 1 ? kInputs : 1)));
  });
  CHECK(relative_error(problem.train(kernel, kRate, kind).changes, wanted) < 5e-3);
  use_instruction_set("");
}

TEST_CASE("every instruction set matches the reference at awkward sizes") {
  const size_t dim = GENERATE(1U, 3U, 16U, 17U, 100U, 301U);
  const Kind kind = GENERATE(Kind::skipgram, Kind::cbow, Kind::weighted);
  for (const uint32_t inputs : {1U, 2U, 3U, 4U, 5U, 10U, 11U}) {
    for (const uint32_t outputs : {1U, 2U, 3U, 4U, 5U, 6U, 7U, 16U, 70U}) {
      CAPTURE(dim, kind, inputs, outputs);
      Problem problem(dim, std::max(inputs + 1, outputs));
      problem.add_example(inputs, outputs, false);
      // One tile is the formula exactly. Across tiles, the difference shrinks with the rate.
      const bool one_tile = (inputs <= 2 || kind != Kind::skipgram) && outputs <= 6;
      const float rate = one_tile ? 0.5F : 1e-4F;
      const Problem::Outcome wanted = problem.train(update_reference, rate, kind);
      for_each_instruction_set([&] {
        const Problem::Outcome found = problem.train(update, rate, kind);
        CHECK(found.loss == Approx(wanted.loss).epsilon(tolerance(one_tile ? 1e-4 : 5e-3)).margin(1e-6));
        CHECK(relative_error(found.changes, wanted.changes) < tolerance(one_tile ? 1e-4 : 1e-2));
      });
    }
  }
}

TEST_CASE("with thinned negatives, every instruction set matches the reference") {
  const size_t dim = GENERATE(1U, 17U, 300U);
  const bool repeats = GENERATE(false, true);
  for (uint32_t inputs = 1; inputs <= 21; inputs += inputs < 11 ? 1 : 10) {
    for (const uint32_t outputs : {kWindowOutputs, 3 * kWindowOutputs}) {
      CAPTURE(dim, repeats, inputs, outputs);
      Problem problem(dim, std::max(inputs + 1, outputs));
      // The second has a mean negative that is not its own.
      for (int example = 0; example < 2; ++example) problem.add_example(inputs, outputs, repeats);
      problem.thin();
      const bool one_tile = inputs <= 10 && outputs == kWindowOutputs && !repeats;
      const float rate = one_tile ? 0.05F : 1e-4F;
      const Problem::Outcome wanted = problem.train(update_reference, rate, Kind::skipgram);
      for_each_instruction_set([&] {
        const Problem::Outcome found = problem.train(update, rate, Kind::skipgram);
        CHECK(found.loss == Approx(wanted.loss).epsilon(one_tile ? 1e-4 : 5e-3));
        CHECK(relative_error(found.changes, wanted.changes) < (one_tile ? 1e-4 : 1e-2));
      });
    }
  }
}

TEST_CASE("thinned negatives take the step of all on average, and their mean steadies it") {
  // Every example has an input of its own, of zeros, so every sigmoid is a half and the outputs do not move. They are a
  // right answer of zeros, and six negatives whose one value is 1 to 6.
  constexpr uint32_t kExamples = 4000;
  const auto steps_of = [](bool follows) {
    Matrix rows(7 + kExamples, 1);
    for (size_t row = 0; row < 7; ++row) rows.row(row)[0] = static_cast<float>(row);
    Random random(1);
    std::vector<Example> examples;
    std::vector<Row> inputs;
    std::vector<Row> outputs;
    for (uint32_t at = 0; at < kExamples; ++at) {
      examples.push_back({at, at + 1, kExamples, at * kWindowOutputs, kWindowOutputs, 1, follows ? 1U : 0U});
      inputs.push_back(rows.row(7 + at).data());
      for (uint32_t o = 0; o < kWindowOutputs; ++o) outputs.push_back(rows.row(o > 0 ? 1 + random.below(6) : 0).data());
    }
    Thinning thinning(1, 2);
    for (const Example& example : examples) {
      update({.examples = {&example, 1},
              .inputs = inputs,
              .outputs = outputs,
              .dim = 1,
              .rate = 1e-6F,
              .thinning = &thinning});
    }
    double mean = 0;
    double square = 0;
    for (const Row input : inputs) {
      mean += *input * 1e6 / kExamples;
      square += std::pow(*input * 1e6, 2) / kExamples;
    }
    return std::pair(mean, square - mean * mean);
  };
  const auto [plain_mean, plain_variance] = steps_of(false);
  const auto [mean, variance] = steps_of(true);
  CHECK(plain_mean == Approx(-21.0 / 2).epsilon(0.02));
  CHECK(mean == Approx(-21.0 / 2).epsilon(0.02));
  CHECK(variance < plain_variance / 10);
}

TEST_CASE("decay is the gradient of a penalty on the squares of the centre's two rows") {
  const Kernel kernel = GENERATE(update, update_reference);
  const Kind kind = GENERATE(Kind::skipgram, Kind::cbow);
  constexpr float kRate = 1e-5F;
  constexpr float kDecay = 1e4F;
  Problem problem(21, 7);
  problem.add_example(3, 6, false);
  std::vector<float> wanted;
  problem.for_each_value([&](size_t row, size_t, float value) {
    wanted.push_back(row == problem.first_centre() || row == 7 ? -kRate * kDecay * value : 0);
  });
  for_each_instruction_set(
      [&] { CHECK(relative_error(problem.train(kernel, kRate, kind, kDecay).changes, wanted) < 1e-3); });
}

TEST_CASE("a row that repeats within an example or a batch gets every change") {
  const Kind kind = GENERATE(Kind::skipgram, Kind::cbow);
  Problem problem(21, 3);
  for (uint32_t inputs = 1; inputs <= 6; ++inputs) problem.add_example(inputs, 6, true);
  const Problem::Outcome wanted = problem.train(update_reference, 1e-4F, kind);
  for_each_instruction_set(
      [&] { CHECK(relative_error(problem.train(update, 1e-4F, kind).changes, wanted.changes) < tolerance(1e-2)); });
}

TEST_CASE("the loss stays exact for huge dot products, and shows a NaN") {
  Problem problem(4, 6);
  problem.add_example(2, 6, false);
  problem.for_each_value([&](size_t row, size_t d, float value) { problem.rows.row(row)[d] = 30 * value; });
  const double wanted = problem.train(update_reference, 0, Kind::skipgram).loss;
  REQUIRE(wanted > 1000);
  for_each_instruction_set(
      [&] { CHECK(problem.train(update, 0, Kind::skipgram).loss == Approx(wanted).epsilon(tolerance(1e-5))); });
  problem.rows.row(7)[0] = std::numeric_limits<float>::quiet_NaN();
  for_each_instruction_set([&] { CHECK_FALSE(std::isfinite(problem.train(update, 0, Kind::skipgram).loss)); });
}

TEST_CASE("merging counts agreeing changes once, and adds orthogonal ones") {
  for_each_instruction_set([] {
    // The base, four copies, and scratch.
    Matrix rows(6, 20);
    for (size_t row = 0; row < 5; ++row) std::ranges::fill(rows.row(row), 1.0F);
    rows.row(2)[0] += 2;
    rows.row(3)[0] += 2;
    rows.row(4)[19] += 3;
    const std::vector<const float*> copies = {rows.row(1).data(), rows.row(2).data(), rows.row(3).data(),
                                              rows.row(4).data()};
    merge_copies(rows.data(), copies, rows.stride(), rows.row(5).data());
    CHECK(rows.row(0)[0] == 3);
    CHECK(rows.row(0)[7] == 1);
    CHECK(rows.row(0)[19] == 4);
  });
}

TEST_CASE("an even merge adds orthogonal or opposed changes, and counts those that agree one and a half times") {
  for_each_instruction_set([] {
    // Four copies each move one value from 1.
    const auto merged = [](std::array<size_t, 4> places, std::array<float, 4> changes) {
      Matrix rows(6, 20);
      std::vector<const float*> copies;
      for (size_t row = 0; row < 5; ++row) std::ranges::fill(rows.row(row), 1.0F);
      for (size_t copy = 0; copy < 4; ++copy) {
        rows.row(copy + 1)[places[copy]] += changes[copy];
        copies.push_back(rows.row(copy + 1).data());
      }
      merge_evenly(rows.data(), copies, rows.stride(), rows.row(5).data());
      return std::array{rows.row(0)[0], rows.row(0)[19]};
    };
    CHECK(merged({0, 0, 0, 0}, {2, 2, 2, 2}) == std::array{4.0F, 1.0F});
    CHECK(merged({0, 19, 0, 19}, {2, 4, 2, 4}) == std::array{4.0F, 7.0F});
    CHECK(merged({0, 19, 1, 2}, {2, 4, 2, 4}) == std::array{3.0F, 5.0F});
    CHECK(merged({0, 0, 19, 19}, {3, -1, 0, 0}) == std::array{3.0F, 1.0F});
  });
}

TEST_CASE("a row crosses the wire within half a step of its width, at any scale and address") {
  const float scale = GENERATE(0.0F, 1e-20F, 1.0F, 1e20F);
  for_each_instruction_set([&] {
    // A row, another, and the two as they arrive.
    Matrix rows(4, 300);
    Random random(1);
    for (size_t d = 0; d < rows.dim(); ++d) {
      rows.row(0)[d] = rows.row(3)[d] = scale * static_cast<float>(random.below(1001)) / 1000;
      rows.row(1)[d] = scale * static_cast<float>(random.below(1001)) / 1000;
    }
    std::vector<char> wide(2 + wire_bytes(Width::wide, rows.stride()));
    std::vector<char> narrow(1 + wire_bytes(Width::narrow, rows.stride()));
    encode_wide(rows.row(0).data(), rows.stride(), &wide[2]);
    decode_wide(&wide[2], rows.stride(), rows.row(2).data());
    encode_change(rows.row(0).data(), rows.row(1).data(), rows.stride(), &narrow[1]);
    add_change(&narrow[1], rows.stride(), rows.row(3).data());
    for (size_t d = 0; d < rows.dim(); ++d) {
      CHECK(std::abs(rows.row(2)[d] - rows.row(0)[d]) <= 0.51F * scale / 32767);
      CHECK(std::abs(rows.row(3)[d] - rows.row(1)[d]) <= 0.51F * scale / 127);
    }
  });
}

}  // namespace shardvec::test
