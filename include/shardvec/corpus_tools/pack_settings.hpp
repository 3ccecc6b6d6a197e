// What to read, how to split it into tokens, and what the work may use.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "shardvec/core/file.hpp"

namespace shardvec {

enum class TokenizerKind { words, whitespace };
enum class Treatment { keep, drop, mask };
enum class InputFormat { automatic, lines, json, csv, wikiextractor, wet };

struct TokenizerSettings {
  TokenizerKind kind = TokenizerKind::words;
  // These are for `words` only.
  bool keep_case = false;
  Treatment numbers = Treatment::keep;
  Treatment urls = Treatment::keep;

  bool operator==(const TokenizerSettings&) const = default;
};

struct ReadSettings {
  InputFormat format = InputFormat::automatic;
  std::string encoding;                  // empty: UTF-8, or UTF-16 or UTF-32 if it looks so
  std::vector<std::string> text_fields;  // empty: "text"
  std::vector<std::string> filters;      // "FIELD=VALUE" or "FIELD!=VALUE"
  std::vector<std::string> include;      // globs for files in folders and archives
  std::vector<std::string> exclude;
  bool join_lines = false;
  bool strip_markup = false;
  bool no_header = false;
  bool no_quotes = false;
  bool short_rows = false;
  bool skip_bad = false;
  uint64_t max_record_bytes = uint64_t{64} << 20;
};

struct PackSettings {
  ReadSettings read;
  TokenizerSettings tokenizer;
  uint64_t min_count = 1;
  bool dedup = false;

  // These never change the pack's bytes.
  uint32_t threads = 1;
  uint64_t memory_bytes = uint64_t{2} << 30;
  std::string temp_dir;  // empty: $TMPDIR, or else /tmp
};

Path temp_dir_of(const PackSettings& settings);

}  // namespace shardvec
