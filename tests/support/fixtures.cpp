#include "support/fixtures.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <fstream>
#include <map>
#include <sstream>

#include "core/error.hpp"
#include "core/random.hpp"
#include "corpus/pack_writer.hpp"
#include "files/atomic_file.hpp"

namespace shardvec::test {

TempFolder::TempFolder() {
  std::string pattern = (std::filesystem::temp_directory_path() / "shardvec-test-XXXXXX").string();
  if (::mkdtemp(pattern.data()) == nullptr) fail_system(pattern, "create it", errno);
  path_ = pattern;
}

TempFolder::~TempFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

Path TempFolder::write(std::string_view name, std::string_view bytes) const {
  Path path = path_ / name;
  std::filesystem::create_directories(path.parent_path());
  if (!(std::ofstream(path, std::ios::binary) << bytes << std::flush)) fail("{}: cannot write it", path.string());
  return path;
}

Path write_pack(const Path& path, std::string_view text, unsigned threads) {
  std::vector<std::string> tokens;
  std::map<std::string, uint64_t> counts;
  std::istringstream lines{std::string(text)};
  for (std::string line; std::getline(lines, line);) {
    std::istringstream words(line);
    for (std::string word; words >> word;) {
      if (word != "|") ++counts[word];
      tokens.push_back(word);
    }
    tokens.emplace_back("\n");
  }
  std::vector<std::pair<std::string, uint64_t>> ranked(counts.begin(), counts.end());
  std::stable_sort(ranked.begin(), ranked.end(),
                   [](const auto& left, const auto& right) { return left.second > right.second; });

  AtomicFile output(path);
  PackWriter writer(output.file(), R"({"tokenizer":"whitespace"})", threads);
  std::map<std::string, Symbol> symbol_of = {{"|", kEndOfSentence}, {"\n", kEndOfDocument}};
  for (const auto& [word, count] : ranked) {
    writer.add_word(word, count);
    symbol_of.emplace(word, static_cast<Symbol>(symbol_of.size()));
  }
  for (const std::string& token : tokens) writer.append(std::span(&symbol_of[token], 1));
  writer.finish();
  output.commit();
  return path;
}

std::string pack_text(const Pack& pack, IoMode mode) {
  const Vocabulary vocabulary = pack.vocabulary();
  BlockReader reader(pack, mode);
  std::string text;
  for (size_t block = 0; block < pack.blocks().size(); ++block) {
    for (const Symbol symbol : reader.read(block)) {
      if (symbol == kEndOfDocument) {
        text += '\n';
        continue;
      }
      if (!text.empty() && text.back() != '\n') text += ' ';
      text += symbol == kEndOfSentence ? "|" : vocabulary.word(symbol - kFirstWord);
    }
  }
  return text;
}

std::string zipf_text(uint64_t seed, size_t lines, size_t words_per_line, uint32_t distinct) {
  Random random(seed);
  std::string text;
  for (size_t token = 1; token <= lines * words_per_line; ++token) {
    const auto rank = static_cast<uint32_t>(std::pow(distinct + 1.0, random.uniform())) - 1;
    text += fmt::format("w{}{}", rank, token % words_per_line == 0 ? '\n' : ' ');
  }
  return text;
}

}  // namespace shardvec::test
