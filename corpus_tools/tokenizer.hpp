// Text to tokens, by either tokenizer. Each thread has its own.
#pragma once

#include <functional>
#include <span>

#include "corpus_tools/records/format.hpp"
#include "text/spelling/word_splitter.hpp"

namespace shardvec {

// This many bytes may be read from the start of any token, however short it is.
inline constexpr size_t kTokenPadding = 16;

inline bool is_end(std::string_view token) { return token[0] == kSentenceMark || token[0] == kDocumentMark; }

class Tokenizer {
 public:
  static constexpr size_t kBatchTokens = 1024;
  // Takes up to kBatchTokens tokens, which are valid during the call. Ends may repeat, and may come first.
  using Sink = std::function<void(std::span<const std::string_view>)>;
  // Told of what was dropped, how many, and at which offset of the text.
  using Report = std::function<void(Note, uint64_t count, size_t offset)>;

  Tokenizer(const TokenizerSettings& settings, Sink sink, Report report);

  // The text is valid UTF-8, in which kDocumentMark and kSentenceMark are ends. Only they are sure not to change.
  void tokenize(std::string& text);

 private:
  template <TokenizerKind kKind>
  void scan(std::string& text, size_t size);
  void add_piece(std::string_view piece, size_t offset);
  void add_unspaced_piece(std::string_view piece, bool is_ascii, size_t offset);
  void add_copy(std::string_view token, size_t offset);
  void flush();

  TokenizerSettings settings_;
  Sink sink_;
  Report report_;
  WordSplitter splitter_;
  std::vector<std::string_view> batch_;
  size_t batch_size_ = 0;
  // Holds the batch's tokens that are not spelt as in the text.
  std::string spellings_;
  size_t spellings_size_ = 0;
};

// Gives the language its usual spelling, and reads the abbreviations. Throws a UsageError if the settings conflict.
void prepare_tokenizer(TokenizerSettings& tokenizer, Notes& notes);

// One thread's way from a chunk to its tokens.
class ChunkTokenizer {
 public:
  ChunkTokenizer(const PackSettings& settings, Tokenizer::Sink sink)
      : documents_(settings.read, notes_, settings.tokenizer.kind == TokenizerKind::words),
        tokenizer_(settings.tokenizer, std::move(sink), [this](Note note, uint64_t count, size_t offset) {
          notes_.add(note, count, [&] { return documents_.place_of_text(offset); });
        }) {}

  void tokenize(Chunk& chunk) {
    notes_.enter_chunk(chunk.index);
    tokenizer_.tokenize(documents_.extract(chunk));
  }

  Notes& notes() { return notes_; }
  RecordLog& log() { return documents_.log(); }

 private:
  Notes notes_;
  Documents documents_;
  Tokenizer tokenizer_;
};

}  // namespace shardvec
