#include "train/hot_rows.hpp"

#include <fmt/core.h>

#include <latch>
#include <thread>

#include "support/testing.hpp"

namespace shardvec::test {
namespace {

Row bound(const HotRows& hot, uint32_t number) {
  Row row = nullptr;
  hot.bind({&number, 1}, &row);
  return row;
}

std::vector<HotTier> tiers_of(std::string_view text, uint32_t threads, std::optional<uint32_t> rows = {},
                              uint32_t epochs = kMaxEpochs) {
  const TempFolder folder;
  const Pack pack(write_pack(folder / "text.svp", text));
  const Lexicon lexicon = choose_words(pack, {.min_count = 1});
  ModelSettings settings;
  settings.sample = 0;
  settings.epochs = epochs;
  RunSettings run;
  run.threads = threads;
  run.hot_rows = rows;
  return choose_hot_tiers(Task(pack, lexicon, settings), lexicon.words.size(), run)[kOutputSide];
}

}  // namespace

TEST_CASE("hot rows keep what others did to the shared row meanwhile") {
  const Table shared(4, 3);
  shared.row(0)[1] = 3;
  const HotTable table(shared, {{2, 1}});
  HotRows hot(table, 0);
  CHECK(bound(hot, 2) == shared.row(2));
  CHECK(bound(hot, 0)[1] == 3);
  shared.row(0)[1] = 4;
  bound(hot, 1)[0] += 2;
  CHECK(bound(hot, 1)[0] == 2);
  CHECK(shared.row(1)[0] == 0);
  shared.row(1)[2] += 5;
  hot.flush();
  CHECK(shared.row(1)[0] == 2);
  CHECK(shared.row(1)[2] == 5);
  CHECK(bound(hot, 1)[2] == 5);
  CHECK(bound(hot, 0)[1] == 4);
}

TEST_CASE("threads that flush at once lose no change") {
  constexpr unsigned kThreads = 4;
  constexpr uint32_t kHot = 8;
  constexpr int kFlushes = 20'000;
  const Table shared(kHot, 300);
  const HotTable table(shared, {{kHot, 1}});
  std::latch start(kThreads);
  std::vector<std::jthread> threads;
  // Each changes a dimension of its own, and the merge rule adds such changes exactly.
  for (unsigned thread = 0; thread < kThreads; ++thread) {
    threads.emplace_back([&, thread] {
      HotRows hot(table, thread);
      start.arrive_and_wait();
      for (int flush = 0; flush < kFlushes; ++flush) {
        for (uint32_t row = 0; row < kHot; ++row) bound(hot, row)[thread] += 1;
        hot.flush();
      }
    });
  }
  threads.clear();
  for (uint32_t row = 0; row < kHot; ++row)
    CHECK(std::vector(shared.row(row), shared.row(row) + kThreads) == std::vector<float>(kThreads, kFlushes));
}

TEST_CASE("a tier of hot rows is flushed when it is due") {
  const Table shared(2, 3);
  const HotTable table(shared, {{1, 1}, {2, 3}});
  HotRows hot(table, 0);
  for (uint32_t batches = 1; batches <= 3; ++batches) {
    for (const uint32_t row : {0U, 1U}) bound(hot, row)[0] += 1;
    hot.flush(batches);
    CHECK(shared.row(0)[0] == static_cast<float>(batches));
    CHECK(shared.row(1)[0] == (batches == 3 ? 3 : 0));
  }
}

TEST_CASE("hot rows follow the traffic, and more threads hold them for fewer batches") {
  const std::string skewed = zipf_text(1, 10'000, 10, 5000);
  CHECK(tiers_of(skewed, 1).empty());
  CHECK(tiers_of(skewed, 2, 9).back().end == 9);
  const std::vector<HotTier> few = tiers_of(skewed, 8);
  const std::vector<HotTier> many = tiers_of(skewed, 128);
  CHECK(few.front().batches == 5);
  CHECK(many.front().batches == 1);
  CHECK(many.back().batches > 1);
  CHECK(many.back().end > 128);

  // Rows would be merged too few times in so short a run.
  const std::vector<HotTier> brief = tiers_of(skewed, 128, {}, 200);
  CHECK(brief.back().batches == 1);
  CHECK(brief.back().end < many.back().end);

  std::string flat;
  for (int word = 0; word < 100'000; ++word) flat += fmt::format("w{}{}", word, word % 10 == 9 ? '\n' : ' ');
  CHECK(tiers_of(flat, 128).empty());
}

}  // namespace shardvec::test
