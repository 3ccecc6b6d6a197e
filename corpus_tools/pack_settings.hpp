// What to read, how to split it into tokens, and what the work may use.
#pragma once

#include <algorithm>

#include "core/file.hpp"
#include "settings/options.hpp"

namespace shardvec {

enum class TokenizerKind { words, whitespace };
enum class Treatment { keep, drop, mask };
enum class InputFormat { automatic, lines, json, csv, wikiextractor, wet, coca };

struct ReadSettings {
  SHARDVEC_SECTION("Reading text");
  SHARDVEC_SETTING(InputFormat, format, InputFormat::automatic, "How files divide into documents",
                   named("input-format").one_of({"auto", "lines", "json", "csv", "wikiextractor", "wet", "coca"}));
  SHARDVEC_SETTING(std::vector<std::string>, text_fields, {}, "The JSON field (a.b if nested) or CSV column",
                   named("text-field").takes("NAME").default_is("text"));
  SHARDVEC_SETTING(std::vector<std::string>, filters, {},
                   "Keep only such records; != leaves them out, and <, <=, > and >= compare numbers and ISO dates",
                   named("where").takes("FIELD=VALUE"));
  SHARDVEC_SETTING(bool, join_lines, false, "Join hard-wrapped lines; a blank line ends a paragraph");
  SHARDVEC_SETTING(bool, strip_markup, false, "Drop HTML tags and decode entities such as &amp;");
  SHARDVEC_SETTING(bool, no_header, false, "Tables have no header row; their columns are named 1, 2, 3...");
  SHARDVEC_SETTING(bool, no_quotes, false, "Quotation marks in tables are ordinary text");
  SHARDVEC_SETTING(bool, short_rows, false, "Rows of tables may leave out their last cells");
  SHARDVEC_SETTING(bool, skip_bad, false, "Skip and count malformed records, rather than stop");
  SHARDVEC_SETTING(uint64_t, max_record_bytes, uint64_t{64} << 20, "The largest record; a plain line has no limit",
                   named("max-record").in_bytes());

  SHARDVEC_SETTING(std::vector<std::string>, include, {}, "Read only such files from folders and archives",
                   takes("GLOB"));
  SHARDVEC_SETTING(std::vector<std::string>, exclude, {}, "Leave out such files from folders and archives",
                   takes("GLOB"));
  SHARDVEC_SETTING(std::string, encoding, "", "The text's encoding, such as windows-1251 or gbk",
                   takes("NAME").default_is("UTF-8, or as a byte order mark says"));
  SHARDVEC_SETTING(uint64_t, max_expansion, 500, "Refuse a file that unpacks to more times its size; 0 for no limit");
};

struct TokenizerSettings {
  SHARDVEC_SECTION("Packing text");
  SHARDVEC_SETTING(TokenizerKind, kind, TokenizerKind::words,
                   "`words` finds words and sentences; `whitespace` keeps tokens as they are, a sentence a line",
                   named("tokenizer").one_of({"words", "whitespace"}));
  // The rest are for `words` only.
  SHARDVEC_SETTING(bool, keep_case, false, "Do not turn words to lower case");
  SHARDVEC_SETTING(Treatment, numbers, Treatment::keep, "What becomes of numbers; `mask` writes <num>",
                   one_of({"keep", "drop", "mask"}));
  SHARDVEC_SETTING(Treatment, urls, Treatment::keep, "What becomes of URLs; `mask` writes <url>",
                   one_of({"keep", "drop", "mask"}));
  SHARDVEC_SETTING(std::string, language, "", "Follow this language's abbreviations, ordinals and letter case",
                   takes("CODE").default_is("built-in rules, mostly for English"));
  SHARDVEC_SETTING(std::string, abbreviations_file, "", "More abbreviations that end no sentence, one a line",
                   named("abbreviations"));
  SHARDVEC_SETTING(uint32_t, rules, 2, "The version of the rules for spelling words; 1 is that of shardvec 1.0",
                   named("tokenizer-rules").range(1, 2));
  // Packing adds the file's entries to these.
  std::vector<std::string> abbreviations = {};

  bool operator==(const TokenizerSettings&) const = default;
};

struct PackSettings {
  SHARDVEC_GROUP(ReadSettings, read);
  SHARDVEC_GROUP(TokenizerSettings, tokenizer);
  SHARDVEC_SETTING(uint64_t, min_count, 1, "Drop rarer words for good; training can drop them instead", range(1));
  SHARDVEC_SETTING(bool, dedup, false, "Keep only the first of identical sentences");

  // These never change the pack's bytes.
  SHARDVEC_THREADS();
  SHARDVEC_SETTING(uint64_t, memory_bytes, std::max(job_limits().memory_bytes / 2, uint64_t{64} << 20),
                   "Memory for packing; past it, counts spill to disk",
                   named("memory").in_bytes().default_is("half of what the job may use"));
  SHARDVEC_SETTING(std::string, temp_dir, "", "Where temporary files go", takes("DIR").default_is("beside the output"));
};

// Without a folder of its own, $TMPDIR, or else /tmp.
Path temp_dir_of(const PackSettings& settings);

}  // namespace shardvec
