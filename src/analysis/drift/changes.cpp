#include "analysis/drift/changes.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include <numeric>

#include "analysis/align.hpp"
#include "core/error.hpp"
#include "core/parallel.hpp"
#include "core/text.hpp"
#include "vectors/search.hpp"

namespace shardvec {
namespace {

constexpr size_t kPeers = 400;
constexpr size_t kFewestTestedWords = 20;
constexpr size_t kFollowedByDefault = 5;
// Below this, a distance is rounding.
constexpr double kLeastDistance = 1e-6;

struct WordChange {
  std::string word;
  uint32_t rank = 0;  // its worst in any run, from 1
  size_t from = 0;
  size_t to = 1;
  Figure change = {};
  double noise = 0;  // between runs of one period; NaN if no period has two
  double z = 0;      // against words of like rank
};

struct PeriodRun {
  size_t period;
  WordSpace frequent;  // its first `among` rows
  ItemVectors followed;
  std::vector<uint32_t> shared = {};  // the rows of the words that every run has
};

// One word's vector in each run of each period that has it.
using WordHistory = std::vector<std::vector<std::span<const float>>>;

template <class Row>
WordHistory history_of(std::span<const PeriodRun> runs, Row row_in) {
  WordHistory history(runs.back().period + 1);
  for (const PeriodRun& run : runs) {
    if (const std::span<const float> row = row_in(run); dot(row, row) > 0) history[run.period].push_back(row);
  }
  return history;
}

// For each run in `own`, its mean distance from the other runs in `others`.
Figure distances_from(std::span<const std::span<const float>> own, std::span<const std::span<const float>> others) {
  Figure figure = Figure::within(0, 2);
  // Two runs of one period have one distance, and counting it twice would claim that it has no spread.
  if (own.data() == others.data() && own.size() == 2) own = own.first(1);
  for (const std::span<const float> row : own) {
    double sum = 0;
    double count = 0;
    for (const std::span<const float> other : others) {
      if (other.data() == row.data()) continue;
      sum += std::max(0.0, 1 - dot(row, other));
      ++count;
    }
    figure.add(count > 0 ? sum / count : std::nan(""));
  }
  return figure;
}

std::vector<PeriodRun> load_periods(std::span<const Period> periods, std::span<const std::string> words,
                                    const DriftSettings& settings, const Hooks& hooks) {
  std::vector<PeriodRun> runs;
  ItemSettings items;
  items.runs = settings.runs;
  for (size_t period = 0; period < periods.size(); ++period) {
    const Hooks named = {hooks.progress, [&](Level level, std::string_view text) {
                           // There is no --corpus here to advise.
                           hooks.say(level, "{}: {}", periods[period].name, text.substr(0, text.rfind("; ⟦corpus⟧")));
                         }};
    for_each_run(
        periods[period].runs.series, words, items, named,
        [&](const WordSpace& run, ItemVectors followed) {
          std::vector<uint32_t> rows(std::min(settings.among, run.words().size()));
          std::iota(rows.begin(), rows.end(), 0U);
          runs.push_back({period, {take_rows(run.words(), run.matrix(), rows), run.name()}, std::move(followed)});
          shared_rows(runs.front().frequent, runs.back().frequent);
        },
        Resamples::skipped);
  }
  return runs;
}

void find_shared_words(std::vector<PeriodRun>& runs) {
  const Vocabulary& words = runs.front().frequent.words();
  for (uint32_t row = 0; row < words.size(); ++row) {
    const auto has_word = [&](const PeriodRun& run) {
      const std::optional<uint32_t> own = run.frequent.find_exactly(words.word(row));
      return own && dot(run.frequent.matrix().row(*own), run.frequent.matrix().row(*own)) > 0;
    };
    if (!std::ranges::all_of(runs, has_word)) continue;
    for (PeriodRun& run : runs) run.shared.push_back(*run.frequent.find_exactly(words.word(row)));
  }
}

// Each run is rotated onto the sum of the earlier ones, which is steadier than any one of them.
void align_periods(std::vector<PeriodRun>& runs, unsigned threads, const Hooks& hooks) {
  Matrix sum = take_rows(runs.front().frequent.matrix(), runs.front().shared);
  for (size_t index = 1; index < runs.size(); ++index) {
    if (hooks.progress) hooks.progress({"aligning", "runs", index, runs.size()});
    PeriodRun& run = runs[index];
    const std::string name = run.frequent.name();
    Vectors vectors = std::move(run.frequent).release();
    const SquareMatrix rotation =
        nearest_orthogonal(cross_product(take_rows(vectors.matrix, run.shared), sum, threads));
    multiply_rows(vectors.matrix, rotation, threads);
    multiply_rows(run.followed.matrix, rotation, threads);
    for (size_t i = 0; i < sum.rows(); ++i) add_scaled(sum.row(i), vectors.matrix.row(run.shared[i]).data(), 1);
    run.frequent = WordSpace(std::move(vectors), name);
  }
}

WordChange change_of(std::span<const PeriodRun> runs, size_t word) {
  const WordHistory history =
      history_of(runs, [&](const PeriodRun& run) { return run.frequent.matrix().row(run.shared[word]); });
  WordChange found{runs[0].frequent.word(runs[0].shared[word])};
  for (const PeriodRun& run : runs) found.rank = std::max(found.rank, run.shared[word] + 1);
  Figure noise;
  for (size_t to = 0; to < history.size(); ++to) {
    noise.add(distances_from(history[to], history[to]).mean());
    for (size_t from = 0; from < to; ++from) {
      // Either way round the mean is the same, and the period with more runs shows the spread.
      Figure change = history[to].size() >= history[from].size() ? distances_from(history[to], history[from])
                                                                 : distances_from(history[from], history[to]);
      if (change.mean() <= found.change.mean()) continue;
      found.change = std::move(change);
      found.from = from;
      found.to = to;
    }
  }
  found.noise = noise.mean();
  return found;
}

// Two samples of one language already differ by more than two seeds do, so a word's own noise is no yardstick.
// The words of like frequency are: most of them have not changed, and they show what ratio of change to noise is usual.
void rank_against_peers(std::vector<WordChange>& words, const Hooks& hooks) {
  constexpr double kOneDeviationUp = 0.8413;
  std::ranges::sort(words, {}, [](const WordChange& word) { return std::tie(word.rank, word.word); });
  std::vector<double> excess;
  for (const WordChange& word : words) {
    const double noise = std::isnan(word.noise) ? 1 : std::max(word.noise, kLeastDistance);
    excess.push_back(std::log(std::max(word.change.mean(), kLeastDistance) / noise));
  }
  const size_t peers = std::min(kPeers, words.size());
  for (size_t i = 0; i < words.size(); ++i) {
    if (hooks.progress && i % 1024 == 0) hooks.progress({"ranking", "words", i, words.size()});
    const double* first = excess.data() + std::min(i - std::min(i, peers / 2), words.size() - peers);
    std::vector<double> nearby(first, first + peers);
    const auto quantile = [&](double share) {
      const auto place = nearby.begin() + std::lround(share * static_cast<double>(peers - 1));
      std::nth_element(nearby.begin(), place, nearby.end());
      return *place;
    };
    const double usual = quantile(0.5);
    words[i].z = (excess[i] - usual) / std::max(quantile(kOneDeviationUp) - usual, kLeastDistance);
  }
  std::ranges::sort(words, {},
                    [](const WordChange& word) { return std::tuple(-word.z, word.rank, std::string_view(word.word)); });
}

// Those that most of a period's runs list come first.
Json period_neighbours(std::span<const PeriodRun> runs, std::span<const std::vector<Neighbours>> found, size_t period,
                       size_t word, size_t count) {
  std::map<std::string, std::pair<uint64_t, double>> tallies;
  for (size_t index = 0; index < runs.size(); ++index) {
    const ItemEvidence& evidence = runs[index].followed.evidence[word];
    if (runs[index].period != period || !evidence.has_vector()) continue;
    size_t taken = 0;
    for (const auto [row, score] : found[index][word]) {
      const std::string neighbour = runs[index].frequent.word(row);
      const bool is_own = ('_' + evidence.spelling + '_').find('_' + neighbour + '_') != std::string::npos;
      if (is_own || taken++ >= count) continue;
      ++tallies[neighbour].first;
      tallies[neighbour].second += score;
    }
  }
  std::vector<Json> nearby;
  for (const auto& [name, tally] : tallies)
    nearby.push_back(
        {{"word", name}, {"runs", tally.first}, {"cosine", tally.second / static_cast<double>(tally.first)}});
  std::ranges::sort(nearby, std::greater(), [](const Json& one) { return std::tie(one["runs"], one["cosine"]); });
  nearby.resize(std::min(nearby.size(), count));
  return nearby;
}

Json follow_words(std::span<const PeriodRun> runs, std::span<const Period> periods, const Json& tested,
                  const DriftSettings& settings, const Spread& spread, const Hooks& hooks) {
  const unsigned threads = settings.runs.threads;
  const ItemVectors& first = runs.front().followed;
  // A phrase's own words are no news, and will be left out.
  const size_t searched = settings.neighbours + 1 + std::ranges::max(first.evidence, {}, &ItemEvidence::words).words;
  std::vector<std::vector<Neighbours>> found;
  for (const PeriodRun& run : runs) {
    const Matrix& frequent = run.frequent.matrix();
    found.push_back(nearest_rows(frequent, frequent.rows(), run.followed.matrix, searched, threads, hooks.progress));
  }
  Json paths;
  const size_t steps = periods.size();
  Matrix means(first.evidence.size() * steps, first.matrix.dim());
  std::vector<uint32_t> placed;
  for (size_t word = 0; word < first.evidence.size(); ++word) {
    const Json spelling = first.evidence[word].spelling;
    const auto test = std::ranges::find_if(tested, [&](const Json& row) { return row["word"] == spelling; });
    paths.push_back({{"word", first.evidence[word].item}, {"test", test == tested.end() ? Json() : *test}});
    const WordHistory history = history_of(runs, [&](const PeriodRun& run) { return run.followed.matrix.row(word); });
    size_t start = 0;
    while (start + 1 < steps && history[start].empty()) ++start;
    for (size_t period = 0; period < steps; ++period) {
      Figure distance = distances_from(history[period], history[start]);
      if (period == start && history[start].size() == 1) distance.values = {0};
      Json step = {{"period", periods[period].name},
                   {"x", nullptr},
                   {"y", nullptr},
                   {"neighbours", period_neighbours(runs, found, period, word, settings.neighbours)}};
      spread.put(step, "distance", distance);
      paths.back()["periods"].push_back(std::move(step));
      const std::span<float> mean = means.row(word * steps + period);
      for (const std::span<const float> row : history[period]) add_scaled(mean, row.data(), 1);
      normalize(mean);
      if (!history[period].empty()) placed.push_back(static_cast<uint32_t>(word * steps + period));
    }
  }
  if (placed.empty()) return paths;
  const auto places = in_plane(take_rows(means, placed), principal_axes(take_rows(means, placed), threads), threads);
  for (size_t i = 0; i < placed.size(); ++i)
    paths[placed[i] / steps]["periods"][placed[i] % steps].update({{"x", places[i].x}, {"y", places[i].y}});
  return paths;
}

}  // namespace

ChangeRows measure_changes(std::span<const Period> periods, const DriftSettings& settings,
                           std::vector<std::string> words, const Spread& spread, const Hooks& hooks) {
  const unsigned threads = settings.runs.threads;
  std::vector<PeriodRun> runs = load_periods(periods, words, settings, hooks);
  find_shared_words(runs);
  const size_t shared = runs.front().shared.size();
  if (shared < kFewestTestedWords) {
    fail("{}: only {} of its first {} words are in every run, and {} are needed; raise ⟦among⟧, or use one tokenizer",
         runs.front().frequent.name(), shared, format_count(settings.among), kFewestTestedWords);
  }
  if (shared < 2 * runs.front().frequent.matrix().dim()) {
    hooks.say(Level::warning, "only {} words are in every run, so the rotation will hide some of their change", shared);
  }
  align_periods(runs, threads, hooks);

  std::vector<WordChange> changes(shared);
  parallel_ranges(shared, 256, threads, [&](size_t begin, size_t end) {
    if (hooks.progress && thread_number() == 0) hooks.progress({"comparing", "words", begin, shared});
    for (size_t word = begin; word < end; ++word) changes[word] = change_of(runs, word);
  });
  rank_against_peers(changes, hooks);
  ChangeRows rows;
  for (const auto& [word, rank, from, to, change, noise, z] : changes) {
    Json row = {{"word", word}, {"rank", rank}, {"from", periods[from].name}, {"to", periods[to].name}};
    spread.put(row, "change", change);
    row.update({{"noise", noise}, {"z", z}});
    rows.words.push_back(std::move(row));
  }
  if (words.empty()) {
    for (const WordChange& change : std::span(changes).first(kFollowedByDefault)) words.push_back(change.word);
    for (PeriodRun& run : runs) run.followed = vectors_from_words(run.frequent, words);
  }
  rows.paths = follow_words(runs, periods, rows.words, settings, spread, hooks);
  if (const auto untested =
          std::ranges::count_if(rows.paths, [](const Json& path) { return path["test"].is_null(); })) {
    hooks.say(Level::warning,
              "followed words that are not ranked, as they are not among every run's first {} (⟦among⟧): {}",
              format_count(settings.among), untested);
  }
  return rows;
}

}  // namespace shardvec
