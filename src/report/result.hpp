// What every analysis returns. It states each figure once, in `json`; its tables and charts only choose among them.
#pragma once

#include "report/chart.hpp"
#include "report/method.hpp"
#include "report/runs.hpp"

namespace shardvec {

struct Result {
  struct Part {
    std::string title;
    std::string note;
    ResultTable table;
    Chart chart = {};
    bool is_in_text = true;
  };

  // Call it once the runs have been opened. With a spread, a note and the methods say what that is.
  Result(std::string_view command, std::string page_title, const Runs& runs, Method how,
         std::optional<Spread> spread = {});

  // Without a headline, both show the main table alone.
  std::string text() const;
  // It has no script and nothing to fetch, so that it can be mailed or archived with a paper.
  std::string page() const;
  // For the record of vectors that it made.
  Step step(bool keeps_run) const { return {json["command"], method.sentences, sources, keeps_run}; }

  std::string title;
  std::vector<std::string> run_names;
  std::vector<Provenance> sources;
  Method method;
  Json json;
  std::string headline;
  std::string note;
  std::vector<Part> parts;
  ResultTable main_table;      // what CSV gives
  ResultTable item_table;      // a row for every item or word, where the main table has not
  bool found_nothing = false;  // as none of the words asked about is known
};

}  // namespace shardvec
