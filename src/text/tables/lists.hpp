// Items (words, phrases or sentences) and their ratings, read from lists and spreadsheets. Each refuses an empty file.
#pragma once

#include <span>

#include "core/hooks.hpp"
#include "text/text_files.hpp"

namespace shardvec {

struct RowChoice {
  SHARDVEC_SETTING(std::string, column, "", "The table's column of items, by heading or number",
                   takes("NAME").default_is("item, word, term, stimulus or the like"));
  SHARDVEC_SETTING(std::vector<std::string>, where, {}, "Keep only such rows of the table, as in `pack`",
                   takes("COLUMN=VALUE"));
  bool may_lack_column = false;  // which was then meant for another file
};

// One a line, or a table's column, in order and with repeats. A row whose cell is blank gives an empty item.
std::vector<std::string> read_items(const std::string& path, const RowChoice& choice,
                                    const std::optional<std::string>& encoding, const Hooks& hooks);
// The same, without the empty ones.
std::vector<std::string> read_words(const std::string& path, const std::optional<std::string>& encoding,
                                    const Hooks& hooks);

struct Ratings {
  struct Column {
    std::string name;
    std::vector<double> values;  // one for each item; NaN where there is no rating
  };
  std::string name;  // for messages
  std::vector<std::string> items;
  std::vector<Column> columns;
};

// Warns of cells that hold no rating.
Ratings read_ratings(const std::string& path, const RowChoice& choice, std::span<const std::string> targets,
                     const std::string& encoding, const Hooks& hooks);

}  // namespace shardvec
