#include "analysis/items/induction.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "core/json.hpp"
#include "core/parallel.hpp"
#include "core/text.hpp"
#include "corpus/parts.hpp"
#include "kernels/matrix_product.hpp"
#include "numerics/least_squares.hpp"

namespace shardvec {
namespace {

// Keeps directions that no anchor's contexts reach from being blown up; a share of the mean sum of squares.
constexpr double kInductionPenalty = 1e-3;

[[noreturn]] void fail_unrelated(const WordSpace& space, const Pack& pack) {
  fail("{}: none of its frequent words is in {}; give ⟦corpus⟧ the pack that the vectors were trained on", pack.name(),
       space.name());
}

void add_scaled_row(const Matrix& matrix, uint32_t row, float weight, float* sum) {
  add_product({.rows = 1,
               .depth = 1,
               .columns = matrix.stride(),
               .left = &weight,
               .right = matrix.row(row).data(),
               .out = sum});
}

// For each target, the weighted sum of the words around it, at length 1.
Matrix context_sums(const Matrix& vectors, std::span<const ContextWord> table, const Occurrences& occurrences,
                    const CorpusPart& part, std::span<const uint32_t> targets, unsigned threads) {
  Matrix sums(targets.size(), vectors.dim());
  parallel_ranges(targets.size(), 128, threads, [&](size_t begin, size_t end) {
    // Words repeat, so each row is fetched once, with all its weight.
    std::vector<float> weights(vectors.rows());
    std::vector<uint32_t> rows;
    for (size_t i = begin; i < end; ++i) {
      for (const Occurrences::Context& context : occurrences.targets[targets[i]].sample) {
        if (!part.has(context.stretch)) continue;
        for (const Symbol symbol : context.words) {
          const auto [row, weight] = table[symbol];
          if (weight > 0 && weights[row] == 0) rows.push_back(row);
          weights[row] += weight;
        }
      }
      for (const uint32_t row : rows) add_scaled_row(vectors, row, std::exchange(weights[row], 0), sums.row(i).data());
      normalize(sums.row(i));
      rows.clear();
    }
  });
  return sums;
}

}  // namespace

std::vector<ContextWord> weigh_words(const WordSpace& space, const Pack& pack, const Vocabulary& words) {
  std::vector<ContextWord> table(kFirstWord + words.size());
  for (uint32_t id = 0; id < words.size(); ++id) {
    const std::optional<uint32_t> row = space.find_exactly(words.word(id));
    const double frequency = static_cast<double>(words.count(id)) / static_cast<double>(pack.totals().tokens);
    if (row) table[kFirstWord + id] = {*row, weight_at_frequency(frequency)};
  }
  if (std::ranges::all_of(table, [](ContextWord word) { return word.weight == 0; })) fail_unrelated(space, pack);
  return table;
}

Matrix induce_vectors(const WordSpace& space, const Pack& pack, const Occurrences& occurrences, unsigned threads,
                      const Hooks& hooks) {
  const size_t dim = space.matrix().dim();
  const std::vector<ContextWord> table = weigh_words(space, pack, occurrences.words);
  // A resample sees only the contexts in its own half.
  CorpusPart part;
  if (const std::optional<uint32_t> resample = space.resample()) {
    const Json seed = learning_settings(space.provenance().run())["seed"];
    part = CorpusPart::of_resample(seed.is_number_unsigned() ? seed.get<uint64_t>() : 0, *resample);
  }
  std::vector<uint32_t> anchors;
  std::vector<uint32_t> anchor_rows;
  for (uint32_t anchor = 0; anchor < occurrences.anchors; ++anchor) {
    const ContextWord word = table[kFirstWord + occurrences.first_anchor + anchor];
    if (word.weight == 0) continue;
    anchors.push_back(anchor);
    anchor_rows.push_back(word.row);
  }
  if (anchors.empty()) fail_unrelated(space, pack);
  if (anchors.size() < 2 * dim) {
    hooks.say(Level::warning, "{}: only {} of its words are in {}, so vectors of {} dimensions are induced poorly",
              pack.name(), format_count(anchors.size()), space.name(), dim);
  }

  if (hooks.progress) hooks.progress({"inducing", "steps", 0, 2});
  Matrix contexts = context_sums(space.matrix(), table, occurrences, part, anchors, threads);
  const NormalEquations equations = rotate_to_tridiagonal(contexts, threads);
  SquareMatrix map = cross_product(contexts, take_rows(space.matrix(), anchor_rows), threads);
  const PenalizedEquations penalized(
      equations, kInductionPenalty * static_cast<double>(anchors.size()) / static_cast<double>(dim));
  std::vector<double> weights(dim);
  for (size_t column = 0; column < dim; ++column) {
    for (size_t row = 0; row < dim; ++row) weights[row] = map.at(row, column);
    weights = penalized.solve(std::move(weights));
    for (size_t row = 0; row < dim; ++row) map.at(row, column) = weights[row];
  }

  if (hooks.progress) hooks.progress({"inducing", "steps", 1, 2});
  Matrix induced = context_sums(space.matrix(), table, occurrences, part, occurrences.item_targets, threads);
  multiply_rows(induced, equations.rotation, threads);
  multiply_rows(induced, map, threads);
  normalize_rows(induced, threads);
  return induced;
}

}  // namespace shardvec
