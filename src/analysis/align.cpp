#include "analysis/align.hpp"

#include <algorithm>
#include <numeric>

#include "algebra.hpp"
#include "analysis/ensemble.hpp"
#include "core/error.hpp"
#include "core/json.hpp"
#include "core/text.hpp"
#include "text/strings.hpp"

namespace shardvec {
namespace {

void warn_if_underdetermined(const WordSpace& other, size_t anchors, const Hooks& hooks) {
  if (anchors >= other.matrix().dim()) return;
  hooks.say(Level::warning, "{}: {} shared words cannot fix a rotation in {} dimensions, so the fit will flatter them",
            other.name(), anchors, other.matrix().dim());
}

// Rotates every row of `other`, keeping its length. The rotation is the best for the anchors' directions.
void rotate_onto(const Matrix& base, Matrix& other, const SharedRows& shared, size_t anchors, unsigned threads,
                 const Hooks& hooks) {
  // In batches, so that the anchors are never copied whole.
  constexpr size_t kBatch = 16384;
  SquareMatrix total(base.dim());
  for (size_t first = 0; first < anchors; first += kBatch) {
    if (hooks.progress) hooks.progress({"aligning", "words", first, anchors});
    const size_t count = std::min(kBatch, anchors - first);
    Matrix from = take_rows(other, std::span(shared.other).subspan(first, count));
    Matrix onto = take_rows(base, std::span(shared.base).subspan(first, count));
    normalize_rows(from, threads);
    normalize_rows(onto, threads);
    std::ranges::transform(total.values, cross_product(from, onto, threads).values, total.values.begin(), std::plus());
  }
  multiply_rows(other, nearest_orthogonal(total), threads);
}

// The sum keeps only the shared words.
void add_shared(Vectors& sum, Vectors run, const SharedRows& shared, unsigned threads) {
  if (shared.base.size() < sum.words.size()) sum = take_rows(sum, shared.base);
  if (run.words.size() > shared.other.size() || !std::ranges::is_sorted(shared.other)) {
    run.matrix = take_rows(run.matrix, shared.other);
  }
  add_aligned(sum.matrix, run.matrix, threads);
}

}  // namespace

SharedRows shared_rows(const WordSpace& base, const WordSpace& other) {
  if (base.matrix().dim() != other.matrix().dim()) {
    fail("{}: row 1 ('{}') has {} dimensions, but {} has {}; train both with the same --dim", other.name(),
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

Alignment align(const WordSpace& base, WordSpace other, const AlignSettings& settings, const Hooks& hooks) {
  const SharedRows shared = shared_rows(base, other);
  Alignment result;
  result.shared_words = shared.base.size();
  result.anchors = std::min<size_t>(settings.anchors.value_or(UINT32_MAX), shared.base.size());
  warn_if_underdetermined(other, result.anchors, hooks);
  result.vectors = std::move(other).release();
  rotate_onto(base.matrix(), result.vectors.matrix, shared, result.anchors, settings.threads, hooks);

  std::vector<double> cosines(shared.base.size());
  for (size_t i = 0; i < cosines.size(); ++i) {
    cosines[i] = cosine(base.matrix().row(shared.base[i]), result.vectors.matrix.row(shared.other[i]));
  }
  result.mean_cosine = std::accumulate(cosines.begin(), cosines.end(), 0.0) / static_cast<double>(cosines.size());
  hooks.say(Level::info, "{} shared words, with a mean cosine of {:.4f} once aligned", format_count(cosines.size()),
            result.mean_cosine);

  std::vector<size_t> order(std::min<size_t>(settings.among, cosines.size()));
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](size_t i) { return std::pair(cosines[i], i); });
  order.resize(std::min<size_t>(settings.top, order.size()));
  for (const size_t i : order) {
    result.moved.push_back({base.word(shared.base[i]), cosines[i], shared.base[i] + 1, shared.other[i] + 1});
  }
  return result;
}

Json json_of(const Alignment& alignment) {
  Json moved = Json::array();
  for (const auto& [word, value, base_rank, other_rank] : alignment.moved) {
    moved.push_back({{"word", word}, {"cosine", value}, {"base_rank", base_rank}, {"other_rank", other_rank}});
  }
  return {{"shared_words", alignment.shared_words},
          {"anchors", alignment.anchors},
          {"mean_cosine", alignment.mean_cosine},
          {"moved", moved}};
}

ResultTable table_of(const Alignment& alignment) {
  ResultTable table({"word", "cosine", "base_rank", "other_rank"});
  for (const WordShift& shift : alignment.moved)
    table.add({shift.word, shift.cosine, shift.base_rank, shift.other_rank});
  return table;
}

Method alignment_method(const Alignment& alignment) {
  return {fmt::format("One space was rotated onto the other by orthogonal Procrustes ({}), fitted on {} shared words.",
                      cite("schonemann1966"), format_count(alignment.anchors))};
}

Method average_method(size_t runs) {
  return {
      fmt::format("The vectors of {} runs were scaled to length 1, aligned by orthogonal Procrustes ({}) and averaged.",
                  runs, cite("schonemann1966"))};
}

RunAverage average_runs(const RunSeries& runs, unsigned threads, const Hooks& hooks) {
  if (runs.count == 0) fail<UsageError>("there is nothing to average; give one run or more");
  RunAverage average;
  Vectors& sum = average.vectors;
  uint32_t largest = 0;
  for (size_t index = 0; index < runs.count; ++index) {
    if (hooks.progress) hooks.progress({"averaging", "runs", index, runs.count});
    WordSpace run = runs.open(index);
    average.runs.push_back({run.name(), run.words().size()});
    largest = std::max(largest, run.words().size());
    if (index == 0) {
      sum = std::move(run).with_unit_rows(threads).release();
      continue;
    }
    const SharedRows shared = shared_rows({sum, average.runs.front().name}, run);
    warn_if_underdetermined(run, shared.base.size(), hooks);
    add_shared(sum, std::move(run).release(), shared, threads);
  }
  if (largest > sum.words.size()) {
    hooks.say(Level::warning, "words of the largest run left out because some run lacks them: {} of {}",
              format_count(largest - sum.words.size()), format_count(largest));
  }
  normalize_rows(sum.matrix, threads);
  return average;
}

Json json_of(const RunAverage& average) {
  Json runs = Json::array();
  for (const auto& [name, words] : average.runs) runs.push_back({{"file", name}, {"words", words}});
  return {{"shared_words", average.vectors.words.size()}, {"runs", runs}};
}

}  // namespace shardvec
