// What to read, how to split it into tokens, and what the work may use.
#pragma once

#include <algorithm>

#include "files/file.hpp"
#include "settings/options.hpp"
#include "text/input/stream.hpp"
#include "text/spelling/settings.hpp"
#include "text/text_files.hpp"

namespace shardvec {

enum class InputFormat { automatic, lines, json, csv, wikiextractor, wet, coca, mediawiki };

struct ReadSettings {
  SHARDVEC_SECTION("Reading text");
  SHARDVEC_SETTING(
      InputFormat, format, InputFormat::automatic, "How files divide into documents",
      named("input-format").one_of({"auto", "lines", "json", "csv", "wikiextractor", "wet", "coca", "mediawiki"}));
  SHARDVEC_SETTING(std::vector<std::string>, text_fields, {}, "The JSON field (a.b if nested) or CSV column",
                   named("text-field").takes("NAME").default_is("text"));
  SHARDVEC_SETTING(std::vector<std::string>, filters, {},
                   "Keep only such records; != leaves them out, and <, <=, > and >= compare numbers and ISO dates",
                   named("where").takes("FIELD=VALUE"));
  SHARDVEC_SETTING(std::vector<std::string>, kept_fields, {}, "Keep this field of each document in the pack",
                   named("keep-field").takes("NAME"));
  SHARDVEC_SETTING(bool, keep_file, false, "Keep the name of each document's file, as the field `file`");
  SHARDVEC_SETTING(bool, join_lines, false, "Join hard-wrapped lines; a blank line ends a paragraph");
  SHARDVEC_SETTING(bool, strip_markup, false, "Drop HTML tags and decode entities such as &amp;");
  SHARDVEC_SETTING(bool, no_header, false, "Tables have no header row; their columns are named 1, 2, 3...");
  SHARDVEC_SETTING(bool, no_quotes, false, "Quotation marks in tables are ordinary text");
  SHARDVEC_SETTING(bool, short_rows, false, "Rows of tables may leave out their last cells");
  SHARDVEC_SETTING(bool, word_rows, false, "Each row of a table is one word, and a blank row ends the sentence");
  SHARDVEC_SETTING(bool, skip_bad, false, "Skip and count malformed records and stray bytes, rather than stop");
  SHARDVEC_SETTING(uint64_t, max_record_bytes, uint64_t{64} << 20, "The largest record; a plain line has no limit",
                   named("max-record").in_bytes());

  SHARDVEC_SETTING(std::vector<std::string>, include, {}, "Read only such files from folders and archives",
                   takes("GLOB"));
  SHARDVEC_SETTING(std::vector<std::string>, exclude, {}, "Leave out such files from folders and archives",
                   takes("GLOB"));
  SHARDVEC_SETTING(std::string, encoding, "", "The text's encoding, such as windows-1251 or gbk",
                   takes("NAME").default_is("UTF-8, or as a byte order mark says"));
  SHARDVEC_SETTING(uint64_t, max_expansion, InputMeter::kUsualRatio,
                   "Refuse a file that unpacks to more times its size; 0 for no limit");
  // As word2vec.c and fastText do. The pack's words may then not be UTF-8.
  bool takes_any_bytes = false;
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
