#include "corpus_tools/document_packer.hpp"

#include <map>
#include <sstream>
#include <thread>

#include "core/error.hpp"
#include "corpus_tools/recipe.hpp"
#include "support/testing.hpp"

using namespace shardvec;

namespace {

std::map<std::string, std::string> notes_by_key(const PackAccount& account) {
  std::map<std::string, std::string> notes;
  for (const PackNote& note : account.notes) notes[note.key] = fmt::format("{} from {}", note.count, note.first);
  return notes;
}

}  // namespace

TEST_CASE("pushed texts pack like a file, whatever the batches, threads and memory") {
  const auto [batch, threads, memory] =
      GENERATE(table<size_t, uint32_t, uint64_t>({{1, 1, 1 << 20}, {9999, 3, 1 << 30}}));
  const test::TempFolder folder;
  PackSettings settings;
  settings.threads = threads;
  settings.memory_bytes = memory;
  settings.temp_dir = folder.path();
  settings.dedup = batch > 1;
  settings.read.skip_bad = true;
  std::string text = "Twice. Twice. Caf\xe9 au LAIT!\n\n" + test::zipf_text(5, 12000, 10, 500);
  for (int word = 0; word < 40000; ++word) text += fmt::format("rare{}{}", word, word % 50 == 49 ? '\n' : ' ');
  std::vector<std::string> texts;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) texts.push_back(line);

  const File pushed = File::open_or_create(folder / "pushed");
  bool is_on_this_thread = true;
  DocumentPacker packer(pushed, settings, [&, caller = std::this_thread::get_id()](const Progress&) {
    is_on_this_thread &= std::this_thread::get_id() == caller;
  });
  for (size_t at = 0; at < texts.size(); at += batch) {
    packer.add_texts(std::span(texts).subspan(at, std::min(batch, texts.size() - at)));
  }
  const PackAccount account = packer.finish();
  CHECK(is_on_this_thread);
  CHECK((account.spills > 0) == (threads == 1));
  CHECK(notes_by_key(account)["stray_bytes"] == "1 from documents:1");

  pack_text(std::vector<std::string>{folder.write("text", text)}, File::open_or_create(folder / "read"), settings, {});
  CHECK((test::pack_text(Pack(folder / "pushed")) == test::pack_text(Pack(folder / "read"))));
}

TEST_CASE("pushed tokens are kept as they are, or counted") {
  using namespace std::string_literals;
  const test::TempFolder folder;
  const File output = File::open_or_create(folder / "pack");
  DocumentPacker packer(output, {}, {});
  const std::vector<std::vector<std::string>> sentences = {
      {"New York", "U.S.", "!", "New York"}, {}, {"", "\n", "a\0"s, std::string(4097, 'x'), "café"}};
  packer.add_sentences(sentences);
  const bool has_text = GENERATE(false, true);
  if (has_text) packer.add_texts(std::vector<std::string>{"One line\nAnother"});
  const PackAccount account = packer.finish();
  const Pack pack(folder / "pack");
  CHECK(test::pack_text(pack) == "New York U.S. ! New York\ncafé\n"s + (has_text ? "one line | another\n" : ""));
  CHECK(account.words == (has_text ? 7 : 4));
  CHECK(notes_by_key(account)["unusable_tokens"] == "3 from documents:3");
  CHECK(notes_by_key(account)["long_tokens"] == "1 from documents:3");
  CHECK(Recipe::parse(pack.recipe()).tokenizer.kind == (has_text ? TokenizerKind::words : TokenizerKind::whitespace));
  CHECK_THROWS_AS(packer.add_sentences(sentences), UsageError);
  CHECK_THROWS_WITH(DocumentPacker(output, {}, {}).add_texts(std::vector<std::string>{"a", "caf\xe9"}),
                    says("documents:2"));
}

TEST_CASE("a cancelled packer writes nothing, and cannot be finished") {
  const test::TempFolder folder;
  PackSettings settings;
  settings.threads = 1;
  settings.temp_dir = folder.path();
  const File output = File::temporary(folder.path());
  DocumentPacker packer(output, settings, [](const Progress&) { throw std::range_error("stop"); });
  CHECK_THROWS_AS(packer.add_texts(std::vector<std::string>(9, std::string(300000, ' '))), std::range_error);
  CHECK_THROWS_AS(packer.finish(), UsageError);
  CHECK(output.size() == 0);
  CHECK(std::filesystem::is_empty(folder.path()));
}
