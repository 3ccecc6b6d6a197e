#include "train/samplers.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include "support/testing.hpp"
#include "train/huffman.hpp"
#include "train/schedule.hpp"

namespace shardvec::test {
namespace {

// Above 2^32, so that nothing may pass through 32 bits.
const std::vector<uint64_t> kCounts = {50'000'000'000, 9'000'000'000, 9'000'000'000,
                                       700'000'000,    30'000'000,    1'000'000};

// Within five standard deviations. Draws that are each used several times vary that much more.
void check_share(double hits, double draws, double share, double uses = 1) {
  CHECK(std::abs(hits - draws * share) <= 5 * std::sqrt(uses * draws * share * (1 - share)) + 1e-6);
}

void check_power_law(const std::vector<double>& hits, double exponent, double uses) {
  double total = 0;
  for (const uint64_t count : kCounts) total += std::pow(count, exponent);
  for (size_t row = 0; row < kCounts.size(); ++row) {
    check_share(hits[row], std::accumulate(hits.begin(), hits.end(), 0.0), std::pow(kCounts[row], exponent) / total,
                uses);
  }
}

}  // namespace

TEST_CASE("negatives follow count to a power, however often each is reused") {
  const double exponent = GENERATE(0.75, 0.0, 1.0, -0.5);
  const uint32_t reuse = GENERATE(1U, 16U);
  const AliasTable table(kCounts, exponent);
  NegativeStream stream(table, reuse, 5);
  stream.restart(Random(1));
  std::vector<double> hits(kCounts.size());
  for (int window = 0; window < 100000; ++window) {
    for (const uint32_t row : std::span(stream.take(5), 5)) ++hits[row];
  }
  check_power_law(hits, exponent, reuse);
}

TEST_CASE("a negative is reused as often as asked, and never by a nearby window") {
  const AliasTable table(std::vector<uint64_t>(4'000'000, 1), 1);
  NegativeStream stream(table, 16, 5);
  stream.restart(Random(1));
  std::vector<uint32_t> rows;
  for (int window = 0; window < 1600; ++window) std::copy_n(stream.take(5), 5, std::back_inserter(rows));
  // Ten windows on either side can share a context word.
  for (auto first = rows.begin(); first + 100 <= rows.end(); first += 50)
    CHECK(std::set(first, first + 100).size() == 100);
  CHECK(std::count(rows.begin(), rows.end(), rows[0]) == 16);
}

TEST_CASE("subsampling keeps sqrt(t/f) + t/f of a word, and every sentence end") {
  const Subsampler subsampler(kCounts, 1e-3);
  const auto tokens = static_cast<double>(std::accumulate(kCounts.begin(), kCounts.end(), uint64_t{0}));
  Random random(1);
  for (uint32_t row = 0; row < kCounts.size(); ++row) {
    const double ratio = 1e-3 * tokens / static_cast<double>(kCounts[row]);
    double kept = 0;
    for (int draw = 0; draw < 100000; ++draw)
      kept += subsampler.keeps(kFirstWord + row, static_cast<uint32_t>(random.next())) ? 1 : 0;
    check_share(kept, 100000, std::min(1.0, std::sqrt(ratio) + ratio));
  }
  CHECK(subsampler.keeps(kEndOfSentence, UINT32_MAX));
  CHECK(Subsampler(kCounts, 0).keeps(kFirstWord, UINT32_MAX));
}

TEST_CASE("a bootstrap draws as many documents as there are, with replacement") {
  constexpr size_t kDocuments = 10500;
  const Bootstrap bootstrap(kDocuments, 3);
  std::vector<uint32_t> all(kDocuments);
  bootstrap.copies(0, all);
  CHECK(std::accumulate(all.begin(), all.end(), size_t{0}) == kDocuments);
  check_share(static_cast<double>(std::count(all.begin(), all.end(), 0U)), kDocuments, std::exp(-1));
  check_share(static_cast<double>(std::count(all.begin(), all.end(), 2U)), kDocuments, std::exp(-1) / 2);
  std::vector<uint32_t> part(2000);
  bootstrap.copies(1000, part);
  CHECK(std::equal(part.begin(), part.end(), all.begin() + 1000));
  Bootstrap(kDocuments, 4).copies(1000, part);
  CHECK_FALSE(std::equal(part.begin(), part.end(), all.begin() + 1000));
}

TEST_CASE("the Huffman tree is complete and optimal, with its root first") {
  const std::vector<uint64_t> counts = {45, 16, 13, 12, 9, 5};
  const HuffmanTree tree(counts);
  std::vector<size_t> lengths;
  std::set<std::pair<uint32_t, uint64_t>> edges;
  for (uint32_t word = 0; word < counts.size(); ++word) {
    const std::span<const uint32_t> path = tree.path(word);
    CHECK(path[0] == 0);
    lengths.push_back(path.size());
    for (size_t step = 0; step < path.size(); ++step) edges.emplace(path[step], tree.turns(word) >> step & 1);
  }
  CHECK(lengths == std::vector<size_t>{1, 3, 3, 3, 4, 4});
  CHECK(edges.size() == 2 * (counts.size() - 1));
}

TEST_CASE("each epoch visits every block once, in its own order") {
  const uint64_t blocks = GENERATE(1U, 2U, 3U, 64U, 65U, 1000U);
  const ModelSettings settings;
  const Schedule schedule(settings, blocks);
  std::set<std::vector<uint64_t>> orders;
  for (uint64_t first = 0; first < schedule.positions(); first += blocks) {
    std::vector<uint64_t> order;
    for (uint64_t position = first; position < first + blocks; ++position) order.push_back(schedule.block_at(position));
    orders.insert(order);
    CHECK(std::set(order.begin(), order.end()).size() == blocks);
    CHECK(*std::max_element(order.begin(), order.end()) == blocks - 1);
  }
  if (blocks >= 64) CHECK(orders.size() == settings.epochs);
}

TEST_CASE("the rate falls in a line to its floor") {
  ModelSettings settings;
  const Schedule schedule(settings, 10);
  CHECK(schedule.rate_at(0) == Approx(0.025));
  CHECK(schedule.rate_at(0.6) == Approx(0.01));
  CHECK(schedule.rate_at(1) == Approx(0.025e-4));
  settings.min_alpha = 0.005;
  CHECK(schedule.rate_at(0.5) == Approx(0.015));
}

}  // namespace shardvec::test
