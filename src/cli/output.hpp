// Where a command's result goes: standard output, a page, and a table of every item.
#pragma once

#include "cli/command.hpp"
#include "core/error.hpp"
#include "files/atomic_file.hpp"
#include "files/streams.hpp"
#include "report/result.hpp"

namespace shardvec::cli {

struct OutputStyle {
  SHARDVEC_SETTING(bool, json, false, "Print JSON", excludes("csv"));
  SHARDVEC_SETTING(bool, csv, false, "Print CSV");

  void show(const Result& result) const {
    print(json ? json_text(result.json) : csv ? result.main_table.csv() : result.text());
  }
};

struct ResultOutput {
  // For the table of every item. A command that has one declares its option.
  std::string table_path;
  SHARDVEC_SETTING(std::string, page_path, "", "Write a self-contained page with charts", named("html"));
  SHARDVEC_GROUP(OutputStyle, style);

  // Call it before long work. `other_output` is one that the command writes itself.
  void open(const std::string& other_output = {}) {
    size_t printed = 0;
    for (const std::string& path : {page_path, table_path, other_output}) {
      if (!path.empty() && is_standard_output(path)) ++printed;
    }
    may_print_ = printed == 0;
    if (printed + (style.json || style.csv ? 1 : 0) > 1) {
      fail<UsageError>("only one result can go to standard output; name a file for the other");
    }
    if (!page_path.empty()) page_.emplace(page_path);
    if (!table_path.empty()) table_.emplace(table_path);
  }

  bool wants_page() const { return page_.has_value(); }

  void show(const Result& result) {
    write_files(result);
    print_result(result);
  }

  void write_files(const Result& result) {
    if (page_) page_->write(result.page());
    if (table_) table_->write(result.item_table.csv());
    if (page_) page_->commit();
    if (table_) table_->commit();
  }

  void print_result(const Result& result) const {
    if (may_print_) style.show(result);
  }

 private:
  std::optional<AtomicFile> page_;
  std::optional<AtomicFile> table_;
  bool may_print_ = true;
};

// Nothing else may be printed where the vectors go.
inline void refuse_json_beside(const std::string& output, const Options& options) {
  for (const char* style : {"json", "csv"}) {
    if (!is_standard_output(output) || !options.given(style)) continue;
    fail<UsageError>("--{} and the vectors cannot both go to standard output; name an output file", style);
  }
}

}  // namespace shardvec::cli
