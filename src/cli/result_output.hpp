// Where a result's forms go: standard output, a page, and a table of every item.
#pragma once

#include "cli/output_style.hpp"
#include "files/atomic_file.hpp"

namespace shardvec::cli {

class ResultOutput {
 public:
  // With its help, that option writes the result's table of every item.
  void declare(Options& options, const char* table_option = nullptr, const char* table_help = nullptr);
  // Call it before long work. `other_output` is one that the command writes itself.
  void open(const std::string& other_output = {});
  bool wants_page() const { return page_.has_value(); }
  void show(const Result& result);

 private:
  OutputStyle style_;
  std::string page_path_;
  std::string table_path_;
  std::optional<AtomicFile> page_;
  std::optional<AtomicFile> table_;
  bool may_print_ = true;
};

// `--flag a b` becomes `--flag a --flag b`, for as many as `most` values.
std::vector<std::string> repeat_flag(const std::vector<std::string>& arguments, std::string_view flag, size_t most);

}  // namespace shardvec::cli
