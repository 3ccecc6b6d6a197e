// The result of an analysis, and its forms: text, CSV, JSON and a page.
#pragma once

#include "analysis/method.hpp"
#include "analysis/runs.hpp"
#include "core/json.hpp"

namespace shardvec {

struct Finding {
  struct Part {
    std::string title;
    std::string note;
    std::string chart;  // SVG, or empty
    ResultTable table = ResultTable({});
    bool is_in_text = true;
  };

  // Starts the JSON with what `methods` reads.
  Finding(std::string_view command, std::string page_title, const Method& how, const std::vector<std::string>& runs,
          Spread spread);

  std::string text() const;
  std::string csv() const { return main_table.csv(); }
  std::string page() const;

  std::string title;
  std::string headline;
  std::string spread_note;
  Method method;
  Json json;
  std::vector<Part> parts;
  ResultTable main_table = ResultTable({});
  ResultTable item_table = ResultTable({});  // a row for every item or word, where the main table has not
};

}  // namespace shardvec
