#include "cli/result_output.hpp"

namespace shardvec::cli {

void ResultOutput::declare(Options& options, const char* table_option, const char* table_help) {
  if (table_help != nullptr) options.setting(table_option, table_path_, table_help);
  options.setting("html", page_path_, "Write a self-contained page with charts");
  options.bind(style_);
}

void ResultOutput::open(const std::string& other_output) {
  size_t printed = 0;
  for (const std::string& path : {page_path_, table_path_, other_output}) {
    if (!path.empty() && is_standard_output(path)) ++printed;
  }
  may_print_ = printed == 0;
  if (printed + (style_.json || style_.csv ? 1 : 0) > 1) {
    fail<UsageError>("only one result can go to standard output; name a file for the other");
  }
  if (!page_path_.empty()) page_.emplace(page_path_);
  if (!table_path_.empty()) table_.emplace(table_path_);
}

void ResultOutput::show(const Result& result) {
  if (page_) page_->write(result.page());
  if (table_) table_->write(result.item_table.csv());
  if (page_) page_->commit();
  if (table_) table_->commit();
  if (may_print_) style_.show(result);
}

std::vector<std::string> repeat_flag(const std::vector<std::string>& arguments, std::string_view flag, size_t most) {
  std::vector<std::string> repeated;
  size_t room = 0;
  for (const std::string& argument : arguments) {
    if (argument.starts_with('-') && argument != "-") {
      room = argument == flag ? most : argument.starts_with(std::string(flag) + '=') ? most - 1 : 0;
    } else if (room > 0) {
      if (room-- < most) repeated.emplace_back(flag);
    }
    repeated.push_back(argument);
  }
  return repeated;
}

}  // namespace shardvec::cli
