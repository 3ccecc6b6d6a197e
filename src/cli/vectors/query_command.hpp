// What `similar` and `analogy` share: where queries come from, and how neighbours are printed.
#pragma once

#include "cli/command.hpp"
#include "cli/vectors/inputs.hpp"
#include "cli/vectors/table.hpp"
#include "vectors/search.hpp"

namespace shardvec::cli {

class QueryCommand : public Command {
 public:
  ExitStatus run(const Options& options) final;

 protected:
  struct Search {
    const Matrix& matrix;
    size_t among;
    size_t count;
    unsigned threads;
  };

  // One heading for each word of a query.
  explicit QueryCommand(std::vector<std::string> headings) : headings_(std::move(headings)) {}
  // Declares VECTORS and the words, then the file of queries under `file_option`, then the rest.
  void declare_queries(Options& options, std::string words_help, std::string file_option, std::string file_help);

  // Queries are lists of words or rows, one query after another.
  virtual std::vector<std::string> read_queries(const std::string& path) const = 0;
  virtual std::vector<Neighbours> search(const Search& where, std::span<const uint32_t> rows) const = 0;

 private:
  struct Tally {
    size_t asked;
    size_t answered;
  };

  Tally answer(const Vectors& vectors, WordFinder& finder, std::span<const std::string> words) const;
  void prompt(const Vectors& vectors, WordFinder& finder) const;

  std::vector<std::string> headings_;
  std::string vectors_path_;
  std::vector<std::string> words_;
  std::string queries_path_;
  uint32_t top_ = 10;
  std::optional<uint32_t> among_;
  OutputStyle style_;
  uint32_t threads_ = 1;
};

}  // namespace shardvec::cli
