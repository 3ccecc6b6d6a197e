// What `similar` and `analogy` share: queries come from the arguments, a file, standard input or a prompt.
#pragma once

#include "analysis/queries.hpp"
#include "cli/command.hpp"
#include "cli/output_style.hpp"
#include "text/text_files.hpp"

namespace shardvec::cli {

class QueryCommand : public Command {
 public:
  void declare(Options& options) final;
  ExitStatus run(const Options& options) final;

 protected:
  QueryCommand(QueryKind kind, const char* words_help, const char* file_help)
      : kind_(kind), words_help_(words_help), file_help_(file_help) {}

 private:
  void prompt(const WordSpace& space) const;

  QueryKind kind_;
  const char* words_help_;
  const char* file_help_;
  std::string vectors_path_;
  std::vector<std::string> words_;
  std::string queries_path_;
  ListEncoding lists_;
  QuerySettings settings_;
  OutputStyle style_;
};

}  // namespace shardvec::cli
