// Items (words, phrases or sentences) and their ratings, read from lists and spreadsheets.
#pragma once

#include "core/hooks.hpp"
#include "settings/options.hpp"

namespace shardvec {

struct RowChoice {
  SHARDVEC_SETTING(std::string, column, "", "The table's column of items",
                   takes("NAME").default_is("item, word, term, stimulus or the like"));
  SHARDVEC_SETTING(std::vector<std::string>, where, {}, "Keep only such rows of the table, as in `pack`",
                   takes("COLUMN=VALUE"));
};

// One a line, or a table's column, in order and with repeats. A row whose cell is blank gives an empty item.
std::vector<std::string> read_items(const std::string& path, const RowChoice& choice, const Hooks& hooks);
// The same for a file that may have another file's `column`, but need not.
std::vector<std::string> read_further_items(const std::string& path, const std::string& column, const Hooks& hooks);

struct Ratings {
  struct Column {
    std::string name;
    std::vector<double> values;  // one for each item; NaN where there is no rating
  };

  std::string name;  // for messages
  std::vector<std::string> items;
  std::vector<Column> columns;
};

// Warns of cells that are blank or hold no number.
Ratings read_ratings(const std::string& path, const RowChoice& choice, std::span<const std::string> targets,
                     const Hooks& hooks);

}  // namespace shardvec
