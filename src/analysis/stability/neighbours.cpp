#include "analysis/stability/neighbours.hpp"

#include <algorithm>
#include <numeric>
#include <set>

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

Json bands_of(std::span<const uint32_t> rows, std::span<const double> overlaps) {
  Json bands;
  for (size_t first = 0, end = 0; first < rows.size(); first = end) {
    double sum = 0;
    while (end < rows.size() && rows[end] < band_end(rows[first] + 1)) sum += overlaps[end++];
    bands.push_back({{"first_rank", rows[first] + 1},
                     {"last_rank", rows[end - 1] + 1},
                     {"words", end - first},
                     {"overlap", sum / static_cast<double>(end - first)}});
  }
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

void RunComparison::add(const WordSpace& run) {
  if (runs_.empty()) {
    const std::set<std::string_view> chosen(chosen_.begin(), chosen_.end());
    for (uint32_t row = 0; row < run.words().size(); ++row) {
      if ((row < among_ || chosen.contains(run.words().word(row))) && run.if_present(row)) first_rows_.push_back(row);
    }
    first_name_ = run.name();
    are_halves_ = run.resample().has_value();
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

Json RunComparison::measure(uint32_t neighbours, uint32_t limit, unsigned threads,
                            const ProgressCallback& progress) const {
  const auto kept_before = [&](uint32_t row) {
    return static_cast<uint32_t>(std::ranges::lower_bound(first_rows_, row) - first_rows_.begin());
  };
  const uint32_t candidates = kept_before(among_);
  const uint32_t measured = kept_before(std::min(limit, among_));
  if (candidates < 2 || measured == 0) {
    fail("{}: too few of its first {} words are in every run; compare runs on one corpus, or raise ⟦among⟧ and ⟦limit⟧",
         first_name_, std::min(limit, among_));
  }
  if (neighbours + 1 >= candidates) {
    fail("{}: with {} words in every run, any runs have the same {} neighbours; lower ⟦top⟧, or raise ⟦among⟧",
         first_name_, candidates, neighbours);
  }

  const Vocabulary& words = runs_.front().words;
  const std::set<std::string_view> chosen(chosen_.begin(), chosen_.end());
  std::vector<uint32_t> queries;
  for (uint32_t row = 0; row < words.size(); ++row) {
    if (row < measured || chosen.contains(words.word(row))) queries.push_back(row);
  }
  const size_t group = are_halves_ ? 2 : runs_.size();
  std::vector<size_t> shared(queries.size());
  for (size_t first = 0; first + group <= runs_.size(); first += group) {
    std::vector<std::vector<uint32_t>> listed(queries.size());
    for (const Vectors& run : std::span(runs_).subspan(first, group)) {
      const auto found = neighbours_of(run.matrix, candidates, queries, neighbours, threads, progress);
      for (size_t i = 0; i < queries.size(); ++i) {
        for (const Neighbour& neighbour : found[i]) listed[i].push_back(neighbour.row);
      }
    }
    for (size_t i = 0; i < queries.size(); ++i) shared[i] += shared_listings(listed[i]);
  }
  const size_t most_shared = runs_.size() / group * group * (group - 1) / 2 * neighbours;
  std::vector<double> overlaps;
  Json rows;
  for (size_t i = 0; i < queries.size(); ++i) {
    overlaps.push_back(static_cast<double>(shared[i]) / static_cast<double>(most_shared));
    rows.push_back({{"word", words.word(queries[i])}, {"rank", first_rows_[queries[i]] + 1}, {"overlap", overlaps[i]}});
  }
  return {{"overlap", std::accumulate(overlaps.begin(), overlaps.begin() + measured, 0.0) / measured},
          {"neighbours", neighbours},
          {"measured", measured},
          {"candidates", candidates},
          {"bands", bands_of(std::span(first_rows_).first(measured), overlaps)},
          {"words", rows}};
}

Chart RunComparison::map(std::span<const std::string> words, std::vector<std::string> run_names, unsigned threads,
                         const ProgressCallback& progress) const {
  const Vectors& first = runs_.front();
  const WordIndex index(first.words);
  std::vector<uint32_t> rows;
  for (const std::string& word : words) {
    if (const std::optional<uint32_t> row = index.find(word)) rows.push_back(*row);
  }
  const SquareMatrix axes = principal_axes(take_rows(first.matrix, rows), threads);
  std::vector<std::vector<Point>> places;
  for (const Vectors& run : runs_) {
    if (progress) progress({"mapping", "runs", places.size(), runs_.size()});
    Matrix points = take_rows(run.matrix, rows);
    if (&run != &first)
      multiply_rows(points, nearest_orthogonal(cross_product(run.matrix, first.matrix, threads)), threads);
    places.push_back(in_plane(std::move(points), axes, threads));
  }
  Chart chart = Chart::plane();
  chart.legend = std::move(run_names);
  for (size_t i = 0; i < rows.size(); ++i) {
    const std::string word(first.words.word(rows[i]));
    for (size_t run = runs_.size(); run-- > 0;) {
      chart.lines.push_back({{places[0][i], places[run][i]}, run, 0.7});
      chart.dots.push_back({places[run][i], run == 0 ? 3.5 : 2.2, run, word + " in " + chart.legend[run]});
    }
    chart.labels.push_back({places[0][i], word});
  }
  return chart;
}

}  // namespace shardvec
