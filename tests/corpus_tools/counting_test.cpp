#include <array>
#include <map>

#include "core/random.hpp"
#include "corpus_tools/symbol_output.hpp"
#include "corpus_tools/tokenizer.hpp"
#include "files/atomic_file.hpp"
#include "support/testing.hpp"

using namespace shardvec;

TEST_CASE("counts pass 32 bits") {
  const test::TempFolder folder;
  PackSettings settings;
  settings.temp_dir = folder.path();
  WordCounter counter{Resources(settings)};
  const std::string padded = "word" + std::string(kTokenPadding, ' ');
  const std::vector<std::string_view> tokens = {std::string_view(padded).substr(0, 4)};
  const std::vector<uint64_t> counts = {UINT32_MAX};
  counter.add(0, 0, tokens, counts);
  counter.add(0, 0, tokens, counts);
  counter.add(0, 0, tokens);
  counter.close_chunk(0);
  const RankingTotals totals = counter.rank(1);
  CHECK(totals.words == 1);
  CHECK(totals.tokens == 2 * uint64_t{UINT32_MAX} + 1);
}

TEST_CASE("random text comes back from its pack, with exact counts, whatever the threads and memory") {
  const uint64_t seed = GENERATE(1U, 2U, 3U);
  Random random(seed);
  std::string text;
  std::map<std::string, uint64_t, std::less<>> counts;
  for (int token = 0; token < 120000; ++token) {
    // Shared starts of every length, on both sides of the longest word that a table slot holds.
    const std::string word = std::string(random.below(14), 'p') + std::to_string(random.below(1U << random.below(22)));
    ++counts[word];
    text += word + (random.below(seed == 1 ? 50000 : 10) == 0 ? '\n' : ' ');
  }
  text.back() = '\n';
  const test::TempFolder folder;
  const std::vector<std::string> inputs = {folder.write("text", text)};
  const auto pack_with = [&](const char* name, uint32_t threads, uint64_t memory) {
    PackSettings settings;
    settings.threads = threads;
    settings.memory_bytes = memory;
    settings.temp_dir = folder.path();
    AtomicFile output(folder / name);
    const PackAccount account = pack_text(inputs, output.file(), settings, {});
    output.commit();
    return account;
  };
  CHECK(pack_with("roomy", 5, 1 << 30).spills == 0);
  CHECK(pack_with("tight", 1, 1 << 20).spills > 0);
  CHECK((read_whole_file(folder / "roomy") == read_whole_file(folder / "tight")));

  const Pack pack(folder / "tight");
  CHECK((test::pack_text(pack) == text));
  std::map<std::string, uint64_t, std::less<>> found;
  pack.for_each_word([&](std::string_view word, uint64_t count) { return found.emplace(word, count).second; });
  CHECK((found == counts));
}

TEST_CASE("files that were counted at once come back in order, through the same spills") {
  const test::TempFolder folder;
  PackSettings settings;
  settings.threads = 1;
  settings.memory_bytes = 1 << 20;
  settings.temp_dir = folder.path();
  auto counter = std::make_unique<WordCounter>(Resources(settings));
  std::array<std::string, 3> texts;
  for (uint64_t word = 0; word < 120000; ++word) {
    const uint64_t file = word / 1000 % texts.size();
    const std::string spelling = "w" + std::to_string(word % 70001);
    const std::string padded = spelling + std::string(kTokenPadding, ' ');
    counter->add(0, file << 32 | word / 1000, std::array{std::string_view(padded).substr(0, spelling.size())});
    texts[file] += spelling + ' ';
    if (word % 1000 == 999) counter->close_chunk(0);
  }
  const std::string end = kDocumentMark + std::string(kTokenPadding, ' ');
  counter->add(0, UINT64_MAX, std::array{std::string_view(end).substr(0, 1)});
  counter->close_chunk(0);
  const File output = File::open_or_create(folder / "pack");
  PackRun run = {output, "words", settings, {}};
  RecordLogs logs(run);
  RecordLog log;
  log.end(true);
  logs.add(0, "words", log);
  write_counted(std::move(counter), logs, {}, run);
  CHECK(run.account.spills > 1);
  texts[2].back() = '\n';
  CHECK((test::pack_text(Pack(folder / "pack")) == texts[0] + texts[1] + texts[2]));
}
