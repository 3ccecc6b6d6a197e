#include "analysis/align.hpp"

#include <algorithm>
#include <numeric>

#include "analysis/ensemble.hpp"
#include "core/error.hpp"
#include "core/text.hpp"
#include "numerics/algebra.hpp"
#include "text/strings.hpp"

namespace shardvec {
namespace {

void warn_if_underdetermined(const WordSpace& other, size_t anchors, const Hooks& hooks) {
  if (anchors >= other.matrix().dim()) return;
  hooks.say(Level::warning, "{}: {} shared words cannot fix a rotation in {} dimensions, so the fit will flatter them",
            other.name(), anchors, other.matrix().dim());
}

// Rotates every row of `other`, keeping its length. The rotation is the best for the anchors' directions.
void rotate_onto(const Matrix& base, Vectors& other, const SharedRows& shared, size_t anchors, unsigned threads,
                 const Hooks& hooks) {
  // In batches, so that the anchors are never copied whole.
  constexpr size_t kBatch = 16384;
  SquareMatrix total(base.dim());
  for (size_t first = 0; first < anchors; first += kBatch) {
    if (hooks.progress) hooks.progress({"aligning", "words", first, anchors});
    const size_t count = std::min(kBatch, anchors - first);
    Matrix from = take_rows(other.matrix, std::span(shared.other).subspan(first, count));
    Matrix onto = take_rows(base, std::span(shared.base).subspan(first, count));
    normalize_rows(from, threads);
    normalize_rows(onto, threads);
    std::ranges::transform(total.values, cross_product(from, onto, threads).values, total.values.begin(), std::plus());
  }
  const SquareMatrix rotation = nearest_orthogonal(total);
  for (Matrix* rows : {&other.matrix, &other.context, &other.tree, other.subwords ? &other.subwords->rows : nullptr}) {
    if (rows != nullptr && rows->rows() > 0) multiply_rows(*rows, rotation, threads);
  }
  change_resamples(other.resamples, base.dim(), threads, [&](Matrix& rows) { multiply_rows(rows, rotation, threads); });
  // They weigh each dimension apart, which no rotation keeps.
  other.positions = {};
}

// The sum keeps only the shared words.
void add_shared(Vectors& sum, Vectors run, const SharedRows& shared, unsigned threads) {
  keep_rows(sum, [&](uint32_t row) { return std::ranges::binary_search(shared.base, row); });
  if (run.words.size() > shared.other.size() || !std::ranges::is_sorted(shared.other)) {
    run.matrix = take_rows(run.matrix, shared.other);
  }
  if (!run.subwords || (sum.subwords && sum.subwords->rule != run.subwords->rule)) sum.subwords.reset();
  add_aligned(sum.matrix, run.matrix, threads, SIZE_MAX, sum.subwords ? &run.subwords->rows : nullptr);
  if (sum.subwords) sum.subwords->add(*run.subwords);
}

}  // namespace

SharedRows shared_rows(const WordSpace& base, const WordSpace& other) {
  if (base.matrix().dim() != other.matrix().dim()) {
    fail("{}: row 1 ('{}') has {} dimensions, but {} has {}; train both with the same ⟦dim⟧", other.name(),
         excerpt(other.word(0)), other.matrix().dim(), base.name(), base.matrix().dim());
  }
  SharedRows shared;
  for (uint32_t row = 0; row < base.words().size(); ++row) {
    if (const std::optional<uint32_t> found = other.find_exactly(base.words().word(row))) {
      shared.base.push_back(row);
      shared.other.push_back(*found);
    }
  }
  if (shared.base.empty()) {
    fail("{}: shares no word with {} (row 1 is '{}' here and '{}' there); use one language and tokenizer for both",
         other.name(), base.name(), excerpt(other.word(0)), excerpt(base.word(0)));
  }
  return shared;
}

AlignedVectors align(const Runs& runs, const AlignSettings& settings, const Hooks& hooks) {
  const WordSpace base = runs.series.open(0);
  WordSpace other = runs.series.open(1);
  const SharedRows shared = shared_rows(base, other);
  const size_t anchors = std::min<size_t>(settings.anchors.value_or(UINT32_MAX), shared.base.size());
  warn_if_underdetermined(other, anchors, hooks);
  Vectors vectors = std::move(other).release();
  rotate_onto(base.matrix(), vectors, shared, anchors, settings.threads, hooks);

  std::vector<double> cosines(shared.base.size());
  for (size_t i = 0; i < cosines.size(); ++i) {
    cosines[i] = cosine(base.matrix().row(shared.base[i]), vectors.matrix.row(shared.other[i]));
  }
  const double mean = std::accumulate(cosines.begin(), cosines.end(), 0.0) / static_cast<double>(cosines.size());
  hooks.say(Level::info, "{} shared words, with a mean cosine of {:.4f} once aligned", format_count(cosines.size()),
            mean);

  std::vector<size_t> order(std::min<size_t>(settings.among, cosines.size()));
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](size_t i) { return std::pair(cosines[i], i); });
  order.resize(std::min<size_t>(settings.top, order.size()));
  Json moved = Json::array();
  for (const size_t i : order) {
    moved.push_back({{"word", base.word(shared.base[i])},
                     {"cosine", cosines[i]},
                     {"base_rank", shared.base[i] + 1},
                     {"other_rank", shared.other[i] + 1}});
  }
  Result result(
      "align", "Words that moved most", runs,
      {{fmt::format("One space was rotated onto the other by orthogonal Procrustes ({}), fitted on {} shared words.",
                    cite("schonemann1966"), format_count(anchors))}});
  result.json.update({{"shared_words", cosines.size()}, {"anchors", anchors}, {"mean_cosine", mean}, {"moved", moved}});
  result.main_table = {moved, {"word", "cosine", "base_rank", "other_rank"}};
  vectors.add_step(result.step(true));
  return {std::move(vectors), std::move(result)};
}

Method average_method(size_t runs) {
  return {{fmt::format(
      "The vectors of {} runs were scaled to length 1, aligned by orthogonal Procrustes ({}) and averaged.", runs,
      cite("schonemann1966"))}};
}

AlignedVectors average_runs(const Runs& runs, unsigned threads, const Hooks& hooks) {
  Json each_run;
  bool had_ngrams = false;
  Vectors sum;
  uint32_t largest = 0;
  for (size_t index = 0; index < runs.series.count; ++index) {
    if (hooks.progress) hooks.progress({"averaging", "runs", index, runs.series.count});
    WordSpace run = runs.series.open(index);
    each_run.push_back({{"file", run.name()}, {"words", run.words().size()}});
    if (run.provenance().resamples > 0)
      hooks.say(Level::warning, "{}: an average has no resamples; for both, train with ⟦ensemble⟧ and ⟦resamples⟧",
                run.name());
    had_ngrams |= run.subwords() != nullptr;
    largest = std::max(largest, run.words().size());
    if (index == 0) {
      Vectors first = std::move(run).with_unit_rows(threads).release();
      sum = {std::move(first.words), std::move(first.matrix), first.subwords};
      continue;
    }
    const SharedRows shared = shared_rows({sum, runs.names.front()}, run);
    warn_if_underdetermined(run, shared.base.size(), hooks);
    add_shared(sum, std::move(run).release(), shared, threads);
  }
  if (largest > sum.words.size()) {
    hooks.say(Level::warning, "words of the largest run left out because some run lacks them: {} of {}",
              format_count(largest - sum.words.size()), format_count(largest));
  }
  normalize_rows(sum.matrix, threads);
  if (sum.subwords) sum.subwords->match_unit_rows(sum.words, false);
  if (had_ngrams && !sum.subwords)
    hooks.say(Level::warning, "the n-grams are left out, as not every run has the same kind");
  Result result("align", "Average of runs", runs, average_method(runs.series.count));
  result.json.update({{"runs", each_run}, {"shared_words", sum.words.size()}});
  sum.add_step(result.step(false));
  return {std::move(sum), std::move(result)};
}

}  // namespace shardvec
