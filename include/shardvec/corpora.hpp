// Looking at a corpus, before and after it is packed.
#pragma once

#include "shardvec/analysis.hpp"

namespace shardvec::api {

// The first sentences as `pack` would make them with these settings, with single spaces between the tokens.
std::vector<std::string> preview(const std::vector<std::string>& inputs, std::size_t sentences = 20,
                                 const Settings& settings = {}, const Monitor& monitor = {});

// As `vocab --words`: each word's spelling and count in the pack, and whether it is rare or missing.
Forms check_words(const std::filesystem::path& corpus, std::span<const std::string> words,
                  const Settings& settings = {}, const Monitor& monitor = {});

// A pack's sentences, in order; with conditions, those of the documents that meet them.
class SentenceReader {
 public:
  explicit SentenceReader(const std::filesystem::path& corpus, const std::vector<std::string>& where = {},
                          const Monitor& monitor = {});
  // Some thousands of tokens' worth, and none at the end.
  std::vector<std::vector<std::string>> next();

 private:
  struct State;
  std::shared_ptr<State> state_;
};

}  // namespace shardvec::api
