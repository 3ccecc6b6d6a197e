// Trials in which someone chose one of several items: a table with a row for each.
#pragma once

#include "core/hooks.hpp"
#include "settings/options.hpp"
#include "text/tables/row.hpp"

namespace shardvec {

struct TrialColumns {
  SHARDVEC_SETTING(std::vector<std::string>, option, {}, "A column of options; give two or more", takes("COLUMN"));
  SHARDVEC_SETTING(std::string, chosen, "", "The column with the chosen option's name, or its position from 1",
                   takes("COLUMN"));
  SHARDVEC_SETTING(std::string, subject, "", "The column that says who chose, to fit each person's own taste",
                   takes("COLUMN"));
};

struct TrialTable {
  struct Column {
    std::string heading;
    Cells cells;  // empty where a trial has fewer options
  };

  size_t size() const { return options.empty() ? 0 : options[0].cells.size(); }
  // "line 12" or "trial 11"
  std::string place_of(size_t trial) const;

  std::string name;  // for messages
  std::vector<Column> options = {};
  Cells chosen = {};               // empty for new trials
  Cells subjects = {};             // or empty
  std::vector<size_t> lines = {};  // if it is from a file
};

// With no column of choices named these are new trials, which may lack the subjects too.
TrialTable read_trials(const std::string& path, const TrialColumns& columns, std::span<const std::string> where,
                       const std::string& encoding, const Hooks& hooks);

// For each trial the column of the chosen option, or kNowhere. The whole table holds names (of options or of their
// columns) or positions, whichever fits more trials. Refuses one in which neither fits most.
std::vector<size_t> chosen_columns(const TrialTable& table);

}  // namespace shardvec
