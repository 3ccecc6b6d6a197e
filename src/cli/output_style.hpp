// How a command prints its result.
#pragma once

#include "cli/console.hpp"
#include "core/error.hpp"
#include "files/streams.hpp"
#include "report/result.hpp"
#include "settings/options.hpp"

namespace shardvec::cli {

struct OutputStyle {
  SHARDVEC_SETTING(bool, json, false, "Print JSON", excludes("csv"));
  SHARDVEC_SETTING(bool, csv, false, "Print CSV");

  void print_table(const ResultTable& table) const { print(csv ? table.csv() : table.text()); }
  void show(const Result& result) const {
    print(json ? json_text(result.json) : csv ? result.main_table.csv() : result.text());
  }
};

// Nothing else may be printed where the vectors go.
inline void refuse_json_beside(const std::string& output, const Options& options) {
  for (const char* style : {"json", "csv"}) {
    if (!is_standard_output(output) || !options.given(style)) continue;
    fail<UsageError>("--{} and the vectors cannot both go to standard output; name an output file", style);
  }
}

}  // namespace shardvec::cli
