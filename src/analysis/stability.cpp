#include "analysis/stability.hpp"

#include <algorithm>
#include <set>

#include "algebra.hpp"
#include "analysis/align.hpp"
#include "core/error.hpp"
#include "vectors/search.hpp"

namespace shardvec {
namespace {

// Bands end at 100, 200, 500, 1,000, 2,000...
uint64_t band_end(uint32_t rank) {
  for (uint64_t scale = 100;; scale *= 10) {
    for (const uint64_t end : {scale, 2 * scale, 5 * scale}) {
      if (rank <= end) return end;
    }
  }
}

std::vector<StabilityBand> bands_of(std::span<const WordStability> words) {
  std::vector<StabilityBand> bands;
  for (const WordStability& word : words) {
    if (bands.empty() || word.rank > band_end(bands.back().first_rank)) bands.push_back({word.rank, 0, 0, 0});
    bands.back().last_rank = word.rank;
    bands.back().overlap += word.overlap;
    ++bands.back().words;
  }
  for (StabilityBand& band : bands) band.overlap /= band.words;
  return bands;
}

// A row that m runs list is shared by m (m - 1) / 2 pairs of runs.
size_t shared_listings(std::vector<uint32_t>& listed) {
  std::ranges::sort(listed);
  size_t shared = 0;
  size_t earlier = 0;
  for (size_t i = 1; i < listed.size(); ++i) {
    earlier = listed[i] == listed[i - 1] ? earlier + 1 : 0;
    shared += earlier;
  }
  return shared;
}

}  // namespace

SquareMatrix principal_axes(Matrix rows, unsigned threads) {
  for (size_t k = 0; k < rows.dim(); ++k) {
    float sum = 0;
    for (size_t row = 0; row < rows.rows(); ++row) sum += rows.row(row)[k];
    for (size_t row = 0; row < rows.rows(); ++row) rows.row(row)[k] -= sum / static_cast<float>(rows.rows());
  }
  return singular_vectors(cross_product(rows, rows, threads)).right;
}

void RunComparison::add(const WordSpace& run) {
  if (runs_.empty()) {
    const std::set<std::string_view> chosen(chosen_.begin(), chosen_.end());
    for (uint32_t row = 0; row < run.words().size(); ++row) {
      if (row < among_ || chosen.contains(run.words().word(row))) first_rows_.push_back(row);
    }
    first_name_ = run.name();
    runs_.push_back(take_rows(run.words(), run.matrix(), first_rows_));
    return;
  }
  const SharedRows shared = shared_rows({runs_.front(), first_name_}, run);
  if (shared.base.size() < first_rows_.size()) {
    for (Vectors& earlier : runs_) earlier = take_rows(earlier, shared.base);
    for (size_t i = 0; i < shared.base.size(); ++i) first_rows_[i] = first_rows_[shared.base[i]];
    first_rows_.resize(shared.base.size());
  }
  runs_.push_back(take_rows(run.words(), run.matrix(), shared.other));
}

Stability RunComparison::measure(uint32_t neighbours, uint32_t limit, unsigned threads,
                                 const ProgressCallback& progress) const {
  const auto kept_before = [&](uint32_t row) {
    return static_cast<uint32_t>(std::ranges::lower_bound(first_rows_, row) - first_rows_.begin());
  };
  Stability result;
  result.candidates = kept_before(among_);
  result.measured = kept_before(std::min(limit, among_));
  if (result.candidates < 2 || result.measured == 0) {
    fail("{}: too few of its first {} words are in every run; compare runs on one corpus, or raise --among and --limit",
         first_name_, std::min(limit, among_));
  }
  if (neighbours + 1 >= result.candidates) {
    fail("{}: with {} words in every run, any runs have the same {} neighbours; lower --top, or raise --among",
         first_name_, result.candidates, neighbours);
  }
  result.neighbours = neighbours;

  const Vocabulary& words = runs_.front().words;
  const std::set<std::string_view> chosen(chosen_.begin(), chosen_.end());
  std::vector<uint32_t> queries;
  for (uint32_t row = 0; row < words.size(); ++row) {
    if (row < result.measured || chosen.contains(words.word(row))) queries.push_back(row);
  }
  std::vector<std::vector<uint32_t>> listed(queries.size());
  for (const Vectors& run : runs_) {
    const auto found = neighbours_of(run.matrix, result.candidates, queries, result.neighbours, threads, progress);
    for (size_t i = 0; i < queries.size(); ++i) {
      for (const Neighbour& neighbour : found[i]) listed[i].push_back(neighbour.row);
    }
  }

  const size_t most_shared = runs_.size() * (runs_.size() - 1) / 2 * result.neighbours;
  for (size_t i = 0; i < queries.size(); ++i) {
    const std::string_view word = words.word(queries[i]);
    const double overlap = static_cast<double>(shared_listings(listed[i])) / static_cast<double>(most_shared);
    result.words.push_back({std::string(word), first_rows_[queries[i]] + 1, overlap, chosen.contains(word)});
    if (i < result.measured) result.overlap += overlap;
  }
  result.overlap /= result.measured;
  result.bands = bands_of(std::span(result.words).first(result.measured));
  return result;
}

std::vector<MappedWord> RunComparison::map(std::span<const std::string> words, unsigned threads) const {
  const Vectors& first = runs_.front();
  const WordIndex index(first.words);
  std::vector<MappedWord> mapped;
  std::vector<uint32_t> rows;
  for (const std::string& word : words) {
    if (const std::optional<uint32_t> row = index.find(word)) {
      mapped.push_back({word, {}});
      rows.push_back(*row);
    }
  }
  const SquareMatrix axes = principal_axes(take_rows(first.matrix, rows), threads);
  for (const Vectors& run : runs_) {
    Matrix points = take_rows(run.matrix, rows);
    if (&run != &first) {
      multiply_rows(points, nearest_orthogonal(cross_product(run.matrix, first.matrix, threads)), threads);
    }
    multiply_rows(points, axes, threads);
    for (size_t i = 0; i < rows.size(); ++i) {
      mapped[i].runs.push_back({points.row(i)[0], points.dim() > 1 ? points.row(i)[1] : 0});
    }
  }
  return mapped;
}

}  // namespace shardvec
