#include "vectors/search.hpp"

#include <algorithm>
#include <limits>

#include "core/parallel.hpp"
#include "kernels/matrix_product.hpp"
#include "vectors/vectors.hpp"

namespace shardvec {
namespace {

// A block of queries stays in cache while the candidates stream past it once, a tile at a time.
constexpr size_t kBlockQueries = 192;
constexpr size_t kTileCandidates = 24;
constexpr size_t kSmallestShare = 4096;

bool is_better(const Neighbour& left, const Neighbour& right) {
  return left.score != right.score ? left.score > right.score : left.row < right.row;
}

struct Range {
  size_t begin;
  size_t end;
};

// Keeps the best in a heap with the worst on top, and returns the score that a later row must beat.
float offer(Neighbours& best, size_t count, Neighbour found) {
  if (best.size() == count) {
    std::ranges::pop_heap(best, is_better);
    best.pop_back();
  }
  best.push_back(found);
  std::ranges::push_heap(best, is_better);
  return best.size() == count ? best.front().score : -std::numeric_limits<float>::infinity();
}

// Leaves each query's best in no particular order.
void search_block(const SearchedRows& candidates, Range rows, const Matrix& queries, size_t first_query, size_t count,
                  std::span<Neighbours> best) {
  Matrix transposed(queries.dim(), best.size());
  for (size_t query = 0; query < best.size(); ++query) {
    for (size_t k = 0; k < queries.dim(); ++k) transposed.row(k)[query] = queries.row(first_query + query)[k];
  }
  const size_t width = transposed.stride();
  std::vector<float> to_beat(best.size(), -std::numeric_limits<float>::infinity());
  Matrix scores(kTileCandidates, best.size());
  for (size_t first = rows.begin; first < rows.end; first += kTileCandidates) {
    const size_t tile = std::min(kTileCandidates, rows.end - first);
    std::fill_n(scores.data(), tile * width, 0.0F);
    add_product({.rows = tile,
                 .depth = queries.dim(),
                 .columns = width,
                 .left = candidates.values + first * candidates.stride,
                 .left_row_step = candidates.stride,
                 .right = transposed.data(),
                 .right_step = width,
                 .out = scores.data(),
                 .out_step = width});
    for (size_t row = 0; row < tile; ++row) {
      const std::span<const float> score = scores.row(row);
      const float scale = candidates.scales.empty() ? 1 : candidates.scales[first + row];
      // Most rows improve nothing, and this loop, having no branch, finds that out in vector registers.
      int improved = 0;
#pragma omp simd reduction(+ : improved)
      for (size_t query = 0; query < score.size(); ++query) improved += score[query] * scale > to_beat[query] ? 1 : 0;
      for (size_t query = 0; improved > 0; ++query) {
        if (!(score[query] * scale > to_beat[query])) continue;
        to_beat[query] = offer(best[query], count, {static_cast<uint32_t>(first + row), score[query] * scale});
        --improved;
      }
    }
  }
}

void leave_out(Neighbours& found, std::initializer_list<uint32_t> rows, size_t count) {
  std::erase_if(found, [&](const Neighbour& one) { return std::ranges::find(rows, one.row) != rows.end(); });
  found.resize(std::min(count, found.size()));
}

}  // namespace

std::vector<Neighbours> nearest_rows(const SearchedRows& candidates, const Matrix& queries, size_t count,
                                     unsigned threads, const ProgressCallback& progress) {
  const size_t among = candidates.rows;
  if (queries.rows() == 0 || among == 0 || count == 0) return std::vector<Neighbours>(queries.rows());
  // With too few queries to occupy the threads, they share out the candidates too.
  const size_t blocks = divide_up(queries.rows(), kBlockQueries);
  const size_t shares = std::clamp<size_t>(divide_up(size_t{threads} * 4, blocks), 1, divide_up(among, kSmallestShare));
  std::vector<std::vector<Neighbours>> found(shares, std::vector<Neighbours>(queries.rows()));
  parallel_for(blocks * shares, threads, [&](size_t task) {
    const size_t share = task % shares;
    const size_t first = task / shares * kBlockQueries;
    if (progress && thread_number() == 0) progress({"searching", "queries", first, queries.rows()});
    search_block(candidates, {among * share / shares, among * (share + 1) / shares}, queries, first, count,
                 std::span(found[share]).subspan(first, std::min(kBlockQueries, queries.rows() - first)));
  });
  for (size_t query = 0; query < queries.rows(); ++query) {
    Neighbours& best = found[0][query];
    for (size_t share = 1; share < shares; ++share) {
      best.insert(best.end(), found[share][query].begin(), found[share][query].end());
    }
    std::ranges::sort(best, is_better);
    best.resize(std::min(count, best.size()));
  }
  return std::move(found[0]);
}

std::vector<Neighbours> nearest_rows(const Matrix& candidates, size_t among, const Matrix& queries, size_t count,
                                     unsigned threads, const ProgressCallback& progress) {
  return nearest_rows({candidates.data(), std::min(among, candidates.rows()), candidates.stride()}, queries, count,
                      threads, progress);
}

std::vector<Neighbours> neighbours_of(const Matrix& matrix, size_t among, std::span<const uint32_t> rows, size_t count,
                                      unsigned threads, const ProgressCallback& progress) {
  std::vector<Neighbours> found = nearest_rows(matrix, among, take_rows(matrix, rows), count + 1, threads, progress);
  for (size_t query = 0; query < rows.size(); ++query) leave_out(found[query], {rows[query]}, count);
  return found;
}

std::vector<Neighbours> solve_analogies(const Matrix& matrix, size_t among, std::span<const Analogy> analogies,
                                        size_t count, unsigned threads, const ProgressCallback& progress) {
  Matrix targets(analogies.size(), matrix.dim());
  for (size_t query = 0; query < analogies.size(); ++query) {
    const auto [a, b, c] = analogies[query];
    const std::span<float> target = targets.row(query);
    for (size_t k = 0; k < target.size(); ++k) target[k] = matrix.row(b)[k] - matrix.row(a)[k] + matrix.row(c)[k];
    normalize(target);
  }
  std::vector<Neighbours> found = nearest_rows(matrix, among, targets, count + 3, threads, progress);
  for (size_t query = 0; query < analogies.size(); ++query) {
    const auto [a, b, c] = analogies[query];
    leave_out(found[query], {a, b, c}, count);
  }
  return found;
}

}  // namespace shardvec
